import { counted, numeral } from '../format';
import type { Json, Receipt } from './replies';

export const NOTHING_CHANGED = 'Nothing changed: it was like that already.';

/** A command that finds nothing to do succeeds too. Each kind of reply says so in its own way. */
export function changedNothing(receipt: Receipt): boolean {
  const { message, revertedCount, publishedCount, discardedCount, changes }: Json = receipt;
  if (receipt.organizations?.length || 'revertCommitId' in receipt) return false;
  if (Array.isArray(changes) && !('commitId' in receipt)) return true;
  return [revertedCount, publishedCount, discardedCount].includes(0) || String(message).startsWith('Nothing to change');
}

/** Adds what became of organizations' items. */
export function withMerges(done: string, { organizations = [] }: Receipt): string {
  if (organizations.length === 0) return done;
  const count = (wanted: string): number => organizations.filter(({ outcome }) => outcome === wanted).length;
  const renamed = count('renamed') > 0 ? ` Changed ${counted(count('renamed'), 'name')} of theirs.` : '';
  return `${done} Merged ${counted(count('merged'), 'item')} of organizations, and set ${numeral(count('set_aside'))} aside.${renamed}`;
}

export const inChange = (done: string, change: string | undefined): string =>
  change === undefined ? done : `${done.replace(/\.$/, '')} in the change ${change}.`;
