import type { HistoryIndex, Span } from '@metaledger/ledger';
import type { CommitView, ShownCommit } from './commit-view';

const MIB = 1024 * 1024;
/** A page ends early once it holds this much, or this much was read for it. It always has at least one commit. */
const PAGE_BYTES = { shown: 4 * MIB, read: 64 * MIB };

export async function pageOfCommits(
  index: HistoryIndex,
  view: CommitView,
  span: Span,
  limit: number,
): Promise<{ commits: ShownCommit[]; hasMore: boolean }> {
  const candidates = view.candidates(span);
  const commits: ShownCommit[] = [];
  let [shown, read] = [0, 0];
  let next = await candidates.next();
  const isFull = (): boolean =>
    commits.length >= limit || shown >= PAGE_BYTES.shown || (read >= PAGE_BYTES.read && shown > 0);
  while (!next.done && !isFull()) {
    const seqs: number[] = [];
    let bytes = 0;
    for (
      ;
      !next.done && commits.length + seqs.length < limit && shown + bytes < PAGE_BYTES.shown;
      next = await candidates.next()
    ) {
      seqs.push(next.value);
      bytes += index.headerBytes(next.value);
    }
    read += bytes;
    for (const commit of await view.show(seqs)) {
      commits.push(commit);
      shown += commit.text.json.length;
    }
  }
  return { commits, hasMore: !next.done };
}
