import type { ErrorReply, Finding, Reply } from './replies';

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

  /** Whether sending the same command with `force` would lift this refusal. */
  get yieldsToForce(): boolean {
    return this.code === 'DESTRUCTIVE_CHANGE' || this.findings.some(({ rule }) => rule === 'draft-stale');
  }
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError('UNREACHABLE', 'The server could not be reached.');

/** A proxy may answer with a body that is not the API's. */
export function errorFrom(status: number, body: Partial<ErrorReply> | undefined): ApiError {
  const { code = `HTTP_${status}`, message = `The server answered ${status}.`, ...more } = body ?? {};
  return new ApiError(code, message, more.issues, more.requestId, more.omittedIssues, more.renamedTo);
}

/** A refused batch has status 200 and an error for each draft. A finding that drafts share is listed once. */
export function batchRefusal(failed: Reply<'publishDrafts'>['failed']): ApiError {
  const culprits = failed.filter(({ code }) => code !== 'BATCH_ABORTED');
  const findings = new Map(culprits.flatMap(({ issues = [] }) => issues).map((one) => [JSON.stringify(one), one]));
  const [{ code, error } = { code: 'BATCH_ABORTED', error: 'The drafts were refused.' }] = culprits;
  return new ApiError(code, error, [...findings.values()]);
}
