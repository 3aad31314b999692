import { sha256 } from '@metaledger/json';
import { itemKey, Refusal } from '@metaledger/model';
import { draftPackageOf, type Slot } from '../state/slot';

/** A digest of some drafts, and of what they would replace. */
export const planOfDrafts = (drafts: readonly Slot[]): string =>
  sha256(
    drafts
      .map((slot) =>
        [itemKey(slot.ref), slot.draft?.definition.hash, slot.active?.hash, draftPackageOf(slot)].join(' '),
      )
      .join('\n'),
  );

/** A command on a package's drafts takes only those that its dry run showed. */
export function draftsChanged(plan: string, expected: string | undefined): Refusal | undefined {
  if (expected === undefined || expected === plan) return undefined;
  return new Refusal('METADATA_CONFLICT', 'The drafts are no longer the ones that were planned. Review them again.');
}
