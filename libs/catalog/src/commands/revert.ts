import type { Change, Proposal } from '../gate/proposal';
import { itemKey } from '../item-ref';
import { withRenames } from '../renames/with-renames';
import { changedSince } from '../rules/changed-since';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../steps';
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
  return withRenames(
    catalog,
    conflict ? [] : renamesBack(items),
    (renamed) => ({ changes: items.map((item) => reversal(renamed, item)), conflict, losses: 'advise' }),
    (ref) => reverted.has(itemKey(ref)),
  );
}

/** Even a name that was free gets its storage back, since that may hold the records of a deleted object. */
const reversal = (catalog: Catalog, item: PastItem): Change => ({
  ...restoration(catalog, item),
  storage: storageToRestore(catalog, item),
});
