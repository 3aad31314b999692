/** A failure whose message is fit to show to an operator as it is. */
export class LogError extends Error {}

/** The store cannot be reached or written. Nothing was appended. */
export class LogUnavailable extends LogError {}

/** An outage that waiting will not end. Its message says what to change, and names no host and no file. */
export class LogNeedsRepair extends LogUnavailable {}

/** An append may or may not have landed. */
export class OutcomeUnknown extends LogError {}

/** The stream does not end where the writer thought. */
export class AppendConflict extends LogError {
  constructor() {
    super('Another writer appended first.');
  }
}

/** The log is not one that this node can continue. Waiting will not help. */
export class LogUnusable extends LogError {}

export class ChainBroken extends LogUnusable {
  constructor(
    readonly seq: number,
    reason: string,
  ) {
    super(`The log is broken at seq ${seq}: ${reason}.`);
  }
}

export class NewerFormat extends LogUnusable {
  constructor(what: string) {
    super(`The log was written by a newer Metaledger (${what}). Upgrade this one.`);
  }
}

export function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  const { message, code } = (error ?? {}) as { message?: unknown; code?: unknown };
  return (
    [message, code].find((text): text is string => typeof text === 'string' && text !== '') ?? 'no reason was given'
  );
}
