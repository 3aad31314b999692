import type { Requester } from '../caller';
import { admit } from '../gate/admission';
import type { Change, Proposal } from '../gate/proposal';
import { describeItem, type ItemRef } from '../item-ref';
import { Refusal } from '../refusal';
import { draftStale } from '../rules/draft-stale';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import { draftPackageOf, type Slot } from '../state/slot';

export interface Publish extends Precondition {
  kind: 'publish';
  ref: ItemRef;
  force?: boolean;
}

export const publication = (slot: Slot): Change => ({
  ref: slot.ref,
  event: 'ItemPublished',
  definition: slot.draft?.definition,
  packageId: draftPackageOf(slot),
  move: true,
});

export function proposePublish(catalog: Catalog, command: Publish, requester: Requester): Proposal {
  const { ref } = command;
  admit(catalog, [{ ref, event: 'ItemPublished' }], requester);
  const slot = catalog.slot(ref);
  if (!slot?.draft) throw new Refusal('NO_DRAFT', `The ${describeItem(ref)} has no draft to publish.`);
  // A hash names the draft that was reviewed. "Create only" is about what is served.
  const conflict =
    preconditionFailed(command, ref, slot.active, slot.draft.definition) ??
    (command.force ? undefined : draftStale(slot));
  return { changes: [publication(slot)], conflict, losses: 'advise' };
}
