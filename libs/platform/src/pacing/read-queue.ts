import { Semaphore, type SemaphoreInterface, withTimeout } from 'async-mutex';
import { Overloaded } from '../unavailable';

const LONGEST_WAIT_MS = 30_000;

/** Lets only a few reads run at once, since each holds memory until it is answered. Its work must not enter it again. */
export class ReadQueue {
  private readonly places: SemaphoreInterface;

  constructor(atOnce: number) {
    const refusal = new Overloaded('Too many large reads are under way. Try again shortly.');
    this.places = withTimeout(new Semaphore(atOnce), LONGEST_WAIT_MS, refusal);
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.places.runExclusive(work);
  }
}
