import type { Finding } from './replies';

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly findings: Finding[] = [],
    readonly requestId?: string,
    /** How many more findings the server has, but did not send. */
    readonly omitted = 0,
  ) {
    super(message);
  }

  get isNotFound(): boolean {
    return this.code === 'RESOURCE_NOT_FOUND' || this.code === 'NO_DRAFT';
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

export interface BatchFailure {
  code: string;
  error: string;
  issues?: Finding[];
}

/** A refused batch arrives as a 200 that blames each draft, and two drafts may share a finding. */
export function batchRefusal(failed: BatchFailure[]): ApiError {
  const culprits = failed.filter(({ code }) => code !== 'BATCH_ABORTED');
  const findings = new Map(culprits.flatMap(({ issues = [] }) => issues).map((one) => [JSON.stringify(one), one]));
  const [{ code, error } = { code: 'BATCH_ABORTED', error: 'The drafts were refused.' }] = culprits;
  return new ApiError(code, error, [...findings.values()]);
}
