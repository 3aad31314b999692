import { type Finding, Refused, Unreachable } from '@metaledger/client';
import type { FieldFlaw } from './replies';

/** A failure as the console shows it: the server's, the network's or its own. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly findings: Finding[] = [],
    readonly requestId?: string,
    /** How many more findings the server has, but did not send. */
    readonly omitted = 0,
    /** For a name that was given up, the one that its item has now. */
    readonly renamedTo?: string,
    /** For a record, what is wrong with each field. */
    readonly fields: FieldFlaw[] = [],
  ) {
    super(message);
  }

  get isNotFound(): boolean {
    return this.code === 'RESOURCE_NOT_FOUND' || this.code === 'NO_DRAFT';
  }

  get isErased(): boolean {
    return this.code === 'ERASED';
  }

  /** The server gave no verdict, and the same call may well succeed later. */
  get isTransient(): boolean {
    return /^(UNREACHABLE|HTTP_5|SERVICE_UNAVAILABLE)/.test(this.code);
  }

  get holdsCredential(): boolean {
    return this.findings.some(({ code, severity }) => code === 'credential' && severity === 'error');
  }

  /** Whether sending the same command with `force` would lift this refusal. */
  get yieldsToForce(): boolean {
    return (
      this.code === 'DESTRUCTIVE_CHANGE' ||
      this.holdsCredential ||
      this.findings.some(({ rule }) => rule === 'draft-stale' || rule.startsWith('overwrites-'))
    );
  }
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof Refused) {
    const { code, message, issues, requestId, omittedIssues, renamedTo, fields } = error.reply;
    return new ApiError(code, message, issues, requestId || undefined, omittedIssues, renamedTo, fields);
  }
  // A proxy may answer with a body that is not the API's.
  return error instanceof Unreachable && error.status !== undefined
    ? new ApiError(`HTTP_${error.status}`, `The server answered ${error.status}.`)
    : new ApiError('UNREACHABLE', 'The server could not be reached.');
}
