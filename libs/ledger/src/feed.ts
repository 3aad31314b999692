import type { Commit } from './commit';
import type { Ledger } from './ledger';

const PAGE = 100;

/**
 * Every commit after `after`, with no gap and no repeat, until the signal aborts or the ledger closes.
 * It moves at the consumer's pace: a page of live commits is held, and one who falls further behind reads the log.
 */
export async function* commitsAfter(ledger: Ledger, after: number, signal: AbortSignal): AsyncGenerator<Commit> {
  let recent: Commit[] = [];
  let wake = (): void => undefined;
  const stopped = new AbortController();
  const stop = (): void => {
    stopped.abort();
    wake();
  };
  const subscription = ledger.commits.subscribe({
    next(commit) {
      if (recent.length < PAGE) recent.push(commit);
      wake();
    },
    complete: stop,
  });
  signal.addEventListener('abort', stop);
  try {
    for (let next = after + 1; !signal.aborted && !stopped.signal.aborted;) {
      if (next > ledger.seq) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const live = recent.filter(({ seq }) => seq >= next);
      recent = [];
      const seqs = Array.from({ length: Math.min(PAGE, ledger.seq - next + 1) }, (_, at) => next + at);
      const page = live[0]?.seq === next ? live : await ledger.archive.commits(seqs);
      yield* page;
      next += page.length;
    }
  } finally {
    subscription.unsubscribe();
    signal.removeEventListener('abort', stop);
  }
}
