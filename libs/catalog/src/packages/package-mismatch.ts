import { quote } from '@metaledger/json';
import { describeItem, type Refusal, refuseItem } from '@metaledger/model';
import { isLive, type ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { activePackageOf, draftPackageOf } from '../state/slot';

/** An item leaves its package only when the command says `move`. */
export function packageMismatch(edit: ItemEdit, { renamed }: Staged): Refusal | undefined {
  const { ref, packageId, cause } = edit;
  const mayMove = cause.kind === 'written' ? cause.move : cause.kind !== 'deleted';
  const current = isLive(edit) ? activePackageOf(renamed.slot(ref)) : draftPackageOf(renamed.slot(ref));
  if (current === undefined || current === packageId || mayMove) return undefined;
  const message = `The ${describeItem(ref)} belongs to package ${quote(current)}.`;
  const hint = 'Name that package or none, or save with move=true.';
  return refuseItem('RESOURCE_CONFLICT', 'package-mismatch', ref, message, hint);
}
