import { describeItem, type Refusal, refuseItem } from '@metaledger/model';
import { predecessorOf } from '../renames/declared';
import type { Catalog } from '../state/catalog';
import type { Slot } from '../state/slot';

/** Publishing a draft must not overwrite a change that was made after the draft was started. */
export function draftStale(catalog: Catalog, { ref, draft }: Slot): Refusal | undefined {
  if (draft?.baseHash === predecessorOf(catalog, ref, draft?.definition)?.hash) return undefined;
  const message = `The active ${describeItem(ref)} has changed since its draft was started.`;
  const hint = 'Discard the draft and start again, or publish with force to overwrite that change.';
  return refuseItem('METADATA_CONFLICT', 'draft-stale', ref, message, hint);
}
