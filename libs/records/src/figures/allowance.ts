import { DataError } from '@metaledger/databases';
import { Refusal } from '@metaledger/model';

const TIME_LIMIT_MS = 20_000;
const MOST_BYTES = 32 * 1024 * 1024;

export const tooSlow = (): DataError =>
  new DataError(
    'QUERY_TIMEOUT',
    'The figures took longer than their time limit. Narrow them with a filter, or add an index.',
  );

/** The time and the size of reply that all the figures of one request share. */
export class Allowance {
  /** On the monotonic clock. */
  readonly deadline = performance.now() + TIME_LIMIT_MS;
  private bytes = 0;

  assertInTime(): void {
    if (performance.now() > this.deadline) throw tooSlow();
  }

  /** The same steps, which end at the deadline. */
  *timed<Result>(steps: Generator<void, Result, void>): Generator<void, Result, void> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      this.assertInTime();
      yield;
    }
  }

  /** `work` calls `count` for each part of its answer. If it fails, the others may use what it had counted. */
  async spend<Result>(work: (count: (part: object) => void) => Promise<Result>): Promise<Result> {
    let own = 0;
    try {
      return await work((part) => {
        const { length } = JSON.stringify(part);
        [own, this.bytes] = [own + length, this.bytes + length];
        if (this.bytes > MOST_BYTES)
          throw new Refusal(
            'PAYLOAD_TOO_LARGE',
            'The figures of one request pass the limit of 32 MiB. Ask for fewer rows.',
          );
      });
    } catch (error) {
      this.bytes -= own;
      throw error;
    }
  }
}
