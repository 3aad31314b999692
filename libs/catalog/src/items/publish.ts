import { describeItem, itemKey, type ItemRef, Refusal } from '@metaledger/model';
import type { Requester } from '../access/caller';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import type { ItemProposal, Proposal } from '../edits/proposal';
import { identify } from '../identity/identify';
import { withoutRenameKeys } from '../renames/declared';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { draftPackageOf, type Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { admit } from './admission';
import { draftStale } from './draft-stale';

export interface Publish extends Precondition {
  kind: 'publish';
  ref: ItemRef;
}

/** Publishes drafts, with the renames that they declare. */
export function publishing(catalog: Catalog, slots: readonly Slot[], conflict: Refusal | undefined): Steps<Proposal> {
  const identified = identify(
    catalog,
    slots.map(({ ref, draft }) => ({ ref, definition: draft?.definition })),
  );
  return withRenames<Proposal>(catalog, identified, (renamed) => ({
    edits: slots.map(({ ref, draft }) => ({
      ref,
      event: 'ItemPublished',
      definition: draft && withoutRenameKeys(draft.definition),
      packageId: draftPackageOf(renamed.slot(ref)),
      cause: { kind: 'written', move: true },
      identities: identified.identities.get(itemKey(ref)),
    })),
    losses: 'advise',
    conflict,
  }));
}

export function* proposePublish(catalog: Catalog, command: Publish, requester: Requester): Steps<ItemProposal> {
  const { ref } = command;
  admit(catalog, ref, 'ItemPublished', requester);
  const slot = catalog.slot(ref);
  if (!slot?.draft) throw new Refusal('NO_DRAFT', `The ${describeItem(ref)} has no draft to publish.`);
  // A hash names the draft that was reviewed. "Create only" is about what is served.
  const conflict =
    preconditionFailed(command, ref, slot.active, slot.draft.definition) ??
    (requester.force ? undefined : draftStale(catalog, slot));
  return { ...(yield* publishing(catalog, [slot], conflict)), result: withoutRenameKeys(slot.draft.definition) };
}
