import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_MS = 50;
const LONGEST_MS = 2000;

/** Keeps a long-lived call going: whenever it ends or fails, it starts again after a growing pause. */
export class Backoff {
  private pause = FIRST_MS;
  stopped = false;

  async repeat(call: () => Promise<void>): Promise<void> {
    while (!this.stopped) {
      // The journal's poll reports an outage. Here a failure only means "try again".
      await call().catch(() => undefined);
      await sleep(this.pause * (0.5 + Math.random()), undefined, { ref: false });
      this.pause = Math.min(this.pause * 2, LONGEST_MS);
    }
  }

  reset(): void {
    this.pause = FIRST_MS;
  }

  stop(): void {
    this.stopped = true;
  }
}
