const SLICE_MS = 10;

const waiting: (() => void)[] = [];

function resumeOne(): void {
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(resumeOne);
}

/** Lets other requests in. Only one caller goes on in each turn of the event loop, however many have long work. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resume) => {
    if (waiting.push(resume) === 1) setImmediate(resumeOne);
  });
}

/** Goes between two long steps. In the first turn waiting requests are read, and in the second they are answered. */
export async function yieldTwice(): Promise<void> {
  await yieldToEventLoop();
  await yieldToEventLoop();
}

/** Tells long work when it has had its slice of time. */
export class Pacer {
  private sliceEnd = performance.now() + SLICE_MS;

  get isDue(): boolean {
    return performance.now() >= this.sliceEnd;
  }

  async pause(): Promise<void> {
    await yieldToEventLoop();
    this.sliceEnd = performance.now() + SLICE_MS;
  }

  /** For work that waits, but perhaps never for another turn of the event loop. */
  async each<Item>(items: readonly Item[], work: (item: Item, at: number) => Promise<unknown>): Promise<void> {
    for (const [at, item] of items.entries()) {
      await work(item, at);
      if (this.isDue) await this.pause();
    }
  }

  /** Runs a generator to its end, and pauses where it yields. */
  async run<Result>(steps: Generator<unknown, Result, void>): Promise<Result> {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      if (this.isDue) await this.pause();
    }
  }
}

/** Runs long work in slices, so that other requests are served between them. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  const pacer = new Pacer();
  for (const item of items) {
    work(item);
    if (pacer.isDue) await pacer.pause();
  }
}
