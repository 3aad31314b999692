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
  const candidates = candidatesFor(index, view, span);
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

/** In order: the commits whose events may match, and those that changed a matching item without naming it. */
async function* candidatesFor(index: HistoryIndex, view: CommitView, span: Span): AsyncGenerator<number, void> {
  const named = index.find({ ...view.filter, ...span });
  let next = named.next();
  for (const seq of view.isAboutItems ? index.findSideEffects({ ...span, actor: view.filter.actor }) : []) {
    for (; !next.done && (span.descending ? next.value > seq : next.value < seq); next = named.next()) yield next.value;
    if (next.value !== seq && (await view.affectedBy(seq)).length > 0) yield seq;
  }
  for (; !next.done; next = named.next()) yield next.value;
}
