import type { Requester } from '../caller';
import { admitPackage } from '../gate/admission';
import { hasEffect } from '../gate/facts';
import type { Proposal } from '../gate/proposal';
import type { Catalog } from '../state/catalog';
import { activePackageOf } from '../state/slot';
import { type PastItem, restoration } from './restoration';

export interface RollbackPackage {
  kind: 'rollbackPackage';
  packageId: string;
  seq: number;
  /** Every item that was ever in the package, as it was at the commit `seq`. */
  items: readonly PastItem[];
}

export function proposeRollbackPackage(catalog: Catalog, command: RollbackPackage, requester: Requester): Proposal {
  const { packageId, items } = command;
  admitPackage(catalog, packageId, requester);
  const changes = items.flatMap((item) => {
    const slot = catalog.slot(item.ref);
    const isMember = activePackageOf(slot) === packageId;
    const wasMember = item.definition && item.packageId === packageId;
    // Without `move`, the gate refuses to take an item back from another package.
    const change = { ...restoration(catalog, item), move: isMember };
    return (isMember || wasMember) && hasEffect(slot, change) ? [change] : [];
  });
  return { changes, losses: 'advise' };
}
