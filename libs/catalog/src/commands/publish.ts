import type { Requester } from '../caller';
import { admit } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import { describeItem, type ItemRef } from '../item-ref';
import { Refusal } from '../refusal';
import { renamesDeclaredIn, withoutRenameKeys } from '../renames/declared';
import { withRenames } from '../renames/with-renames';
import { draftStale } from '../rules/draft-stale';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import { draftPackageOf, type Slot } from '../state/slot';
import type { Steps } from '../steps';

export interface Publish extends Precondition {
  kind: 'publish';
  ref: ItemRef;
}

/** Publishes drafts, with the renames that they declare. */
export function publishing(catalog: Catalog, slots: readonly Slot[], more: Partial<Proposal>): Steps<Proposal> {
  const renames = renamesDeclaredIn(
    catalog,
    slots.map(({ ref, draft }) => ({ ref, definition: draft?.definition })),
  );
  return withRenames(catalog, renames, (renamed) => ({
    changes: slots.map(({ ref, draft }) => ({
      ref,
      event: 'ItemPublished',
      definition: draft && withoutRenameKeys(draft.definition),
      packageId: draftPackageOf(renamed.slot(ref)),
      move: true,
    })),
    losses: 'advise',
    ...more,
  }));
}

export function proposePublish(catalog: Catalog, command: Publish, requester: Requester): Steps<Proposal> {
  const { ref } = command;
  admit(catalog, [{ ref, event: 'ItemPublished' }], requester);
  const slot = catalog.slot(ref);
  if (!slot?.draft) throw new Refusal('NO_DRAFT', `The ${describeItem(ref)} has no draft to publish.`);
  // A hash names the draft that was reviewed. "Create only" is about what is served.
  const conflict =
    preconditionFailed(command, ref, slot.active, slot.draft.definition) ??
    (requester.force ? undefined : draftStale(catalog, slot));
  return publishing(catalog, [slot], { conflict });
}
