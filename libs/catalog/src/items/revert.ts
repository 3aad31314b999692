import { itemKey } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Proposal } from '../edits/proposal';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { changedSince } from './changed-since';
import { type PastItem, renamesBack, restoration, storageToRestore } from './restoration';

export interface Revert {
  kind: 'revert';
  seq: number;
  /** What each item was before the commit, and the version that the commit gave it. */
  items: readonly (PastItem & { version: number })[];
}

export function proposeRevert(catalog: Catalog, { items }: Revert): Steps<Proposal> {
  const conflict = changedSince(catalog, items);
  const reverted = new Set(items.map(({ ref }) => itemKey(ref)));
  return withRenames<Proposal>(
    catalog,
    conflict ? [] : renamesBack(items),
    (renamed) => ({ edits: items.map((item) => reversal(renamed, item)), conflict, losses: 'advise' }),
    (ref) => reverted.has(itemKey(ref)),
  );
}

/** Even a name that was free gets its storage back, since that may hold the records of a deleted object. */
const reversal = (catalog: Catalog, item: PastItem): ItemEdit => ({
  ...restoration(catalog, item),
  assigned: storageToRestore(catalog, item),
});
