import type { ErrorCode, ErrorReply, Finding, Reply } from './replies';

/** The server answered with an error. */
export class Refused extends Error {
  override readonly name = 'Refused';
  readonly code: ErrorCode;
  readonly findings: Finding[];

  constructor(
    readonly status: number,
    readonly reply: ErrorReply,
  ) {
    super(reply.message);
    this.code = reply.code;
    this.findings = reply.issues;
  }
}

/** No answer came from Metaledger, so a write may or may not have been done. `status` is that of whatever answered instead. */
export class Unreachable extends Error {
  override readonly name = 'Unreachable';

  constructor(
    message: string,
    readonly status?: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const refusal = (status: number, code: ErrorCode, message: string, issues: Finding[] = []): Refused =>
  new Refused(status, { success: false, code, message, error: message, requestId: '', issues });

export function tooLargeForProxy(url: string, body: string | undefined): Refused {
  const kib = Math.ceil(new Blob([body ?? '']).size / 1024).toLocaleString('en');
  const remedy =
    'Raise its body limit, which in nginx is client_max_body_size. Metaledger itself takes a bundle of up to 64 MiB.';
  return refusal(
    413,
    'PAYLOAD_TOO_LARGE',
    `A proxy at ${url} refused a body of ${kib} KiB, so nothing was written. ${remedy}`,
  );
}

/** A refused batch of drafts has status 200 and an error for each draft. A finding that drafts share is listed once. */
export function batchRefusal(failed: Reply<'publishDrafts'>['failed']): Refused {
  const culprits = failed.filter(({ code }) => code !== 'BATCH_ABORTED');
  const findings = new Map(culprits.flatMap(({ issues = [] }) => issues).map((one) => [JSON.stringify(one), one]));
  const [{ code, error } = { code: 'INVALID_METADATA', error: 'The drafts were refused.' }] = culprits;
  return refusal(200, code as ErrorCode, error, [...findings.values()]);
}
