import type { Requester } from '../access/caller';
import { hasEffect } from '../edits/facts';
import type { Cause } from '../edits/item-edit';
import type { Proposal } from '../edits/proposal';
import { identify } from '../identity/identify';
import { type PastItem, restorations } from '../items/restoration';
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
  const identified = identify(catalog, items.filter(wasMember));

  function* propose(renamed: Catalog): Steps<Proposal> {
    const own = items.filter((item) => isMember(renamed.slot(item.ref)) || wasMember(item));
    // The gate refuses to take an item back from another package, as it would for a save.
    const causeOf = ({ ref }: PastItem): Cause => ({ kind: isMember(renamed.slot(ref)) ? 'restored' : 'written' });
    const { edits, conflict } = yield* restorations(renamed, own, identified, causeOf);
    return { edits: edits.filter((edit) => hasEffect(renamed.slot(edit.ref), edit)), conflict, losses: 'advise' };
  }
  return withRenames(catalog, identified, propose, (ref) => isMember(catalog.slot(ref)));
}
