import { Semaphore, withTimeout } from 'async-mutex';
import { tooSlow } from './allowance';

/** A SQLite datasource has four readers, and a PostgreSQL pool has ten by default. The rest stay free for records. */
const AT_ONCE = 3;

/** Lets only a few grouped queries use one datasource at a time. */
export class FigureTurns {
  private readonly places = new Map<string, Semaphore>();

  /** `work` is given the time that is left until the deadline, and must stop by then. */
  async take<Result>(datasource: string, deadline: number, work: (leftMs: number) => Promise<Result>): Promise<Result> {
    const places = this.places.get(datasource) ?? new Semaphore(AT_ONCE);
    this.places.set(datasource, places);
    const leftMs = (): number => Math.ceil(deadline - performance.now());
    const [, release] = await withTimeout(places, Math.max(1, leftMs()), tooSlow()).acquire();
    try {
      if (leftMs() <= 0) throw tooSlow();
      return await work(leftMs());
    } finally {
      release();
    }
  }
}
