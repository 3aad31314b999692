import type { Requester } from '../caller';
import { admitPackage } from '../gate/admission';
import { hasEffect } from '../gate/facts';
import type { Proposal } from '../gate/proposal';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { activePackageOf, type Slot } from '../state/slot';
import type { Steps } from '../steps';
import { type PastItem, renamesBack, restoration } from './restoration';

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
    changes: items.flatMap((item) => {
      const slot = renamed.slot(item.ref);
      if (!isMember(slot) && !wasMember(item)) return [];
      // Without `move`, the gate refuses to take an item back from another package.
      const change = { ...restoration(renamed, item), move: isMember(slot) };
      return hasEffect(slot, change) ? [change] : [];
    }),
    losses: 'advise',
  });
  return withRenames(catalog, renamesBack(items.filter(wasMember)), propose, (ref) => isMember(catalog.slot(ref)));
}
