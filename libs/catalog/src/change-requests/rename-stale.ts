import { describeItem, type ItemRef, refOf, type Refusal, refuseItem } from '@metaledger/model';
import { describeRenamed, type Rename } from '../identity/renames';

const stale = (ref: ItemRef, message: string): Refusal =>
  refuseItem('METADATA_CONFLICT', 'rename-stale', refOf(ref), message, 'Drop that item from the change.');

/** A change request cannot rename what is gone, nor whatever has taken its name. */
export const renameStale = (rename: Rename): Refusal =>
  stale(rename, `The change renames the ${describeRenamed(rename)}, which has been deleted or renamed since.`);

/** Nor can it bring back records or values that something else shows by now. */
export const restorationStale = (ref: ItemRef): Refusal =>
  stale(ref, `The change restores the ${describeItem(ref)}, whose values have been given another name since.`);
