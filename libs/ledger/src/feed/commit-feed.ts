import type { CommitReader } from '../history/commit-reader';
import type { LiveCatalog } from '../live-catalog';

const PAGE = { commits: 100, headerBytes: 1024 * 1024 };

/**
 * The seq of every commit after `after`, a page at a time, with no gap and no repeat, until the signal aborts or the
 * node stops. It moves at the consumer's pace and holds no commit, so one who falls behind costs no memory.
 */
export async function* seqsAfter(
  live: LiveCatalog,
  reader: CommitReader,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<number[]> {
  let wake = (): void => undefined;
  const subscription = live.commits.subscribe({
    next(commit) {
      reader.remember(commit);
      wake();
    },
    complete: () => wake(),
  });
  const onAbort = (): void => wake();
  signal.addEventListener('abort', onAbort);
  try {
    for (let next = after + 1; !signal.aborted && !subscription.closed;) {
      const page: number[] = [];
      for (let bytes = 0; next <= live.seq && page.length < PAGE.commits && bytes < PAGE.headerBytes; next++) {
        page.push(next);
        bytes += live.index.headerBytes(next);
      }
      if (page.length > 0) yield page;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    subscription.unsubscribe();
    signal.removeEventListener('abort', onAbort);
  }
}
