import { HttpException } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, may } from '@metaledger/catalog';
import { DataError, type DataErrorCode } from '@metaledger/databases';
import { LogError, LogNeedsRepair, LogUnusable, OutcomeUnknown } from '@metaledger/event-log';
import { Refusal, type RefusalCode } from '@metaledger/model';
import { Unavailable } from '@metaledger/platform';
import { fieldFlaws, FindingReply } from '@metaledger/requests';

export const STATUS = {
  INVALID_REQUEST: 400,
  VALIDATION_ERROR: 400,
  VALIDATION_FAILED: 400,
  INVALID_FIELD: 400,
  INVALID_FILTER: 400,
  INVALID_SORT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  APPROVAL_REQUIRED: 403,
  NOT_OVERRIDABLE: 403,
  NOT_CREATABLE: 403,
  EXTERNAL_WRITE_FORBIDDEN: 403,
  DATASOURCE_REFUSED: 403,
  RESOURCE_NOT_FOUND: 404,
  NO_DRAFT: 404,
  VERSION_NOT_FOUND: 404,
  COMMIT_NOT_FOUND: 404,
  OBJECT_NOT_FOUND: 404,
  OBJECT_API_DISABLED: 404,
  RECORD_NOT_FOUND: 404,
  OBJECT_API_METHOD_NOT_ALLOWED: 405,
  RESOURCE_CONFLICT: 409,
  METADATA_CONFLICT: 409,
  VERSION_NOT_RESTORABLE: 409,
  DESTRUCTIVE_CHANGE: 409,
  ITEM_IN_USE: 409,
  UNIQUE_VIOLATION: 409,
  CONCURRENT_UPDATE: 409,
  DELETE_RESTRICTED: 409,
  ERASED: 410,
  PAYLOAD_TOO_LARGE: 413,
  INVALID_METADATA: 422,
  WRITABLE_PACKAGE_REQUIRED: 422,
  INTERNAL_ERROR: 500,
  SERVICE_UNAVAILABLE: 503,
  OUTCOME_UNKNOWN: 503,
  DATASOURCE_UNAVAILABLE: 503,
  QUERY_TIMEOUT: 503,
} satisfies Record<RefusalCode | DataErrorCode | 'INTERNAL_ERROR' | 'SERVICE_UNAVAILABLE' | 'OUTCOME_UNKNOWN', number>;

export type ErrorCode = keyof typeof STATUS;

/** What the gate may answer to any command. */
export const GATE_ERRORS = [
  'NOT_OVERRIDABLE',
  'NOT_CREATABLE',
  'RESOURCE_CONFLICT',
  'METADATA_CONFLICT',
  'ITEM_IN_USE',
  'INVALID_METADATA',
  'WRITABLE_PACKAGE_REQUIRED',
] as const;

export const ErrorReply = z
  .object({
    success: z.literal(false),
    code: z.enum(Object.keys(STATUS) as ErrorCode[]),
    message: z.string(),
    error: z.string().describe('Repeats `message`, for older clients'),
    requestId: z.string(),
    issues: z.array(FindingReply),
    omittedIssues: z.int().optional().describe('How many findings lie beyond the first 1,000'),
    fields: fieldFlaws,
    index: z.int().optional().describe('In a batch of records, the place of the row that was refused'),
    renamedTo: z.string().optional().describe('For a name that was given up, the one that its item has now'),
  })
  .meta({ title: 'Error' });
export type ErrorReply = z.infer<typeof ErrorReply>;

type Explanation = Pick<ErrorReply, 'code' | 'message'> & Partial<ErrorReply>;

const CODE_BY_STATUS: Record<number, ErrorCode> = {
  401: 'UNAUTHENTICATED',
  403: 'FORBIDDEN',
  404: 'RESOURCE_NOT_FOUND',
  413: 'PAYLOAD_TOO_LARGE',
};

/** What a caller is told. A store's own words may name hosts and files, so they go only to the log. */
function explain(error: unknown, caller?: Caller): Explanation {
  if (error instanceof Refusal)
    return {
      code: error.code,
      message: error.message,
      issues: [...error.issues],
      omittedIssues: error.omitted || undefined,
      index: error.index,
      renamedTo: error.renamedTo,
    };
  if (error instanceof DataError)
    return {
      code: error.code,
      message: error.message,
      fields: error.fields && [...error.fields],
      index: error.index,
      renamedTo: error.renamedTo,
    };
  if (error instanceof OutcomeUnknown) return { code: 'OUTCOME_UNKNOWN', message: error.message };
  if (error instanceof Unavailable || error instanceof LogUnusable)
    return { code: 'SERVICE_UNAVAILABLE', message: error.message };
  if (error instanceof LogNeedsRepair) {
    const isAdmin = caller !== undefined && may(caller, 'manage-tokens');
    const cause = isAdmin ? error.message : 'The log needs an operator: an admin is told the cause.';
    return { code: 'SERVICE_UNAVAILABLE', message: `${cause} Nothing was written.` };
  }
  if (error instanceof LogError)
    return { code: 'SERVICE_UNAVAILABLE', message: 'The log is unavailable. Nothing was written. Try again shortly.' };
  const status = statusOf(error);
  if (status !== undefined && status < 500)
    return { code: CODE_BY_STATUS[status] ?? 'INVALID_REQUEST', message: (error as Error).message };
  return {
    code: 'INTERNAL_ERROR',
    message: "Something failed inside the service. Its log has the cause, under this request's id.",
  };
}

/** The status that a host's guard, or the framework, asks for. */
const statusOf = (error: unknown): number | undefined =>
  error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number } | undefined)?.statusCode;

export function errorReply(error: unknown, requestId: string, caller?: Caller): { status: number; body: ErrorReply } {
  const { code, message, issues = [], ...more } = explain(error, caller);
  const status = code === 'INVALID_REQUEST' ? (statusOf(error) ?? STATUS[code]) : STATUS[code];
  return { status, body: { success: false, code, message, error: message, requestId, issues, ...more } };
}
