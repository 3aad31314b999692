import { applyDecorators, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiBearerAuth, ApiHeader, ApiOperation, ApiQuery } from '@nestjs/swagger';
import { type Permission, rolesWith } from '@metaledger/catalog';
import type { RefusedTarget } from '@metaledger/ledger';
import { MIN_SEQ } from '../dto/common.dto';
import { ApiErrors } from '../openapi';

export interface Requirement {
  permission: Permission | 'any role' | 'no token';
  /** For a write: the command under which a refusal by role goes on record. */
  command?: string;
  /** What the body says that the command is about, for that record. */
  targetIn?: (body: unknown) => RefusedTarget;
}

export const Requirement = Reflector.createDecorator<Requirement>();

/** The least permission that any use of a route needs. Its service decides on what a command really changes. */
export const Requires = (
  permission: Permission | 'any role',
  record: Omit<Requirement, 'permission'> = {},
): MethodDecorator =>
  applyDecorators(
    Requirement({ permission, ...record }),
    ApiBearerAuth(),
    ApiOperation({
      summary: undefined,
      description: permission === 'any role' ? 'Any role.' : `Roles: ${rolesWith(permission).join(', ')}.`,
    }),
    ApiHeader({ name: 'X-Organization-Id', description: 'The organization to act in', required: false }),
    ApiQuery({ name: 'minSeq', type: 'integer', required: false, description: MIN_SEQ }),
    ApiErrors(
      'INVALID_REQUEST',
      'UNAUTHENTICATED',
      'FORBIDDEN',
      ...(record.command
        ? ([
            'APPROVAL_REQUIRED',
            'RESOURCE_NOT_FOUND',
            'RESOURCE_CONFLICT',
            'INVALID_METADATA',
            'OUTCOME_UNKNOWN',
          ] as const)
        : []),
    ),
  );

/** A route that needs no token. One with neither this nor `@Requires` fails. */
export const Public = (): MethodDecorator & ClassDecorator => Requirement({ permission: 'no token' });

export function requirementOf(reflector: Reflector, context: ExecutionContext): Requirement {
  const on = (target: Parameters<Reflector['get']>[1]): Requirement | undefined => reflector.get(Requirement, target);
  const requirement = on(context.getHandler()) ?? on(context.getClass());
  if (!requirement)
    throw new Error(`${context.getClass().name}.${context.getHandler().name} needs @Requires or @Public.`);
  return requirement;
}
