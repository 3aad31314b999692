import type { Requester } from '../access/caller';
import { hasEffect } from '../edits/facts';
import type { Proposal } from '../edits/proposal';
import { type PastItem, renamesBack, restoration } from '../items/restoration';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { activePackageOf, type Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { admitPackage } from './package-proposal';

export interface RollbackPackage {
  kind: 'rollbackPackage';
  packageId: string;
  seq: number;
  /** Every item that was ever in the package, as it was at the commit `seq`. */
  items: readonly PastItem[];
}

export function proposeRollbackPackage(
  catalog: Catalog,
  command: RollbackPackage,
  requester: Requester,
): Steps<Proposal> {
  const { packageId, items } = command;
  admitPackage(catalog, packageId, requester);
  const isMember = (slot: Slot | undefined): boolean => activePackageOf(slot) === packageId;
  const wasMember = (item: PastItem): boolean => item.definition !== undefined && item.packageId === packageId;
  const propose = (renamed: Catalog): Proposal => ({
    edits: items.flatMap((item) => {
      const slot = renamed.slot(item.ref);
      if (!isMember(slot) && !wasMember(item)) return [];
      // The gate refuses to take an item back from another package, as it would for a save.
      const edit = restoration(renamed, item, { kind: isMember(slot) ? 'restored' : 'written' });
      return hasEffect(slot, edit) ? [edit] : [];
    }),
    losses: 'advise',
  });
  return withRenames(catalog, renamesBack(items.filter(wasMember)), propose, (ref) => isMember(catalog.slot(ref)));
}
