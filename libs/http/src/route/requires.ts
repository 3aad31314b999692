import { applyDecorators } from '@nestjs/common';
import { type Permission, rolesWith } from '@metaledger/catalog';
import { MIN_SEQ } from '../dto/common.dto';
import { ApiErrors, described } from '../openapi/described';
import { declaring, type Requirement } from './route';

/** The least permission that any use of a route needs. Its service decides on what a command really changes. */
export const Requires = (
  permission: Permission | 'any role',
  record: Omit<Requirement, 'permission'> = {},
): MethodDecorator =>
  applyDecorators(
    declaring({ requirement: { permission, ...record } }),
    described(({ ApiBearerAuth, ApiHeader, ApiOperation, ApiQuery }) => [
      ApiBearerAuth(),
      ApiOperation({
        summary: undefined,
        description: permission === 'any role' ? 'Any role.' : `Roles: ${rolesWith(permission).join(', ')}.`,
      }),
      ApiHeader({ name: 'X-Organization-Id', description: 'The organization to act in', required: false }),
      ApiQuery({ name: 'minSeq', type: 'integer', required: false, description: MIN_SEQ }),
    ]),
    ApiErrors('INVALID_REQUEST', 'UNAUTHENTICATED', 'FORBIDDEN', ...(record.command ? COMMAND_ERRORS : [])),
  );

const COMMAND_ERRORS = [
  'APPROVAL_REQUIRED',
  'RESOURCE_NOT_FOUND',
  'RESOURCE_CONFLICT',
  'INVALID_METADATA',
  'OUTCOME_UNKNOWN',
] as const;

/** A route that needs no token. One with neither this nor `@Requires` fails. */
export const Public = (): MethodDecorator =>
  applyDecorators(declaring({ requirement: { permission: 'no token' } }), ApiErrors('INVALID_REQUEST'));
