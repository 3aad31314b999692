import { refuseItem } from '../gate/present';
import { type Change, isLive } from '../gate/proposal';
import { describeItem, quote } from '../item-ref';
import type { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import { activePackageOf, draftPackageOf } from '../state/slot';

/** An item leaves its package only when the command says `move`. */
export function packageMismatch(before: Catalog, change: Change): Refusal | undefined {
  const { ref, packageId, move } = change;
  const current = isLive(change) ? activePackageOf(before.slot(ref)) : draftPackageOf(before.slot(ref));
  if (current === undefined || current === packageId || move) return undefined;
  const message = `The ${describeItem(ref)} belongs to package ${quote(current)}.`;
  const hint = 'Name that package or none, or save with move=true.';
  return refuseItem('RESOURCE_CONFLICT', 'package-mismatch', ref, message, hint);
}
