import type { Definition } from '../definition';
import { refuseItem } from '../gate/admission';
import { admit, type Requester } from '../gate/gate';
import type { Change, Proposal } from '../gate/proposal';
import { describeItem, type ItemRef } from '../item-ref';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import type { Precondition, Publish, Remove, Save } from './commands';

/** `stored` is what the command would overwrite, and `seen` what a read before it gave. */
export function unmet(
  { ifMatch, createOnly }: Precondition,
  ref: ItemRef,
  stored: Definition | undefined,
  seen = stored,
): Refusal | undefined {
  const conflict = (message: string): Refusal =>
    refuseItem(
      'METADATA_CONFLICT',
      'precondition-failed',
      ref,
      message,
      'Read it again, and redo your change on what is there now.',
    );
  if (createOnly && stored) return conflict(`The ${describeItem(ref)} already exists.`);
  if (!ifMatch || (seen && (ifMatch.includes('*') || ifMatch.includes(seen.hash)))) return undefined;
  return conflict(
    `The ${describeItem(ref)} ${seen ? `has changed since you read it, to ${seen.hash}` : 'does not exist'}.`,
  );
}

/** Another order of keys is no change, so the stored bytes and their hash stay. */
export const keepIfSame = (sent: Definition, stored: Definition | undefined): Definition =>
  stored && sent.sameAs(stored) ? stored : sent;

export function proposeSave(catalog: Catalog, command: Save): Proposal {
  const { ref, move } = command;
  const slot = catalog.slot(ref);
  const isDraft = command.kind === 'saveDraft';
  const replaced = (isDraft ? slot?.draft?.definition : undefined) ?? slot?.active;
  const sent = catalog.code.unextend(command.definition, replaced);
  const change: Change = {
    ref,
    event: isDraft ? 'DraftSaved' : 'ItemSaved',
    definition: keepIfSame(sent, replaced),
    packageId: command.packageId ?? (isDraft ? draftPackageOf(slot) : activePackageOf(slot)),
    move,
  };
  // An organization's first item replaces, for that organization, the environment's.
  const conflict = unmet(command, ref, replaced, replaced ?? catalog.served(ref)?.base);
  return { changes: [change], conflict, losses: command.force ? 'ignore' : 'refuse' };
}

export const publication = (slot: Slot): Change => ({
  ref: slot.ref,
  event: 'ItemPublished',
  definition: slot.draft?.definition,
  packageId: draftPackageOf(slot),
  move: true,
});

export function staleness({ ref, active, draft }: Slot): Refusal | undefined {
  if (draft?.baseHash === active?.hash) return undefined;
  const message = `The active ${describeItem(ref)} has changed since its draft was started.`;
  return refuseItem(
    'METADATA_CONFLICT',
    'draft-stale',
    ref,
    message,
    'Discard the draft and start again, or publish with force to overwrite that change.',
  );
}

export function proposePublish(catalog: Catalog, command: Publish, requester: Requester): Proposal {
  const { ref } = command;
  admit(catalog, [{ ref, event: 'ItemPublished' }], requester);
  const slot = catalog.slot(ref);
  if (!slot?.draft) throw new Refusal('NO_DRAFT', `The ${describeItem(ref)} has no draft to publish.`);
  // A hash names the draft that was reviewed. "Create only" is about what is served.
  const conflict =
    unmet(command, ref, slot.active, slot.draft.definition) ?? (command.force ? undefined : staleness(slot));
  return { changes: [publication(slot)], conflict, losses: 'advise' };
}

export function proposeRemoval(catalog: Catalog, command: Remove): Proposal {
  const { ref } = command;
  const slot = catalog.slot(ref);
  const [event, removed, held] =
    command.kind === 'delete'
      ? (['ItemDeleted', slot?.active, activePackageOf(slot)] as const)
      : (['DraftDiscarded', slot?.draft?.definition, draftPackageOf(slot)] as const);
  // An item in no package has none to conflict with, and its event must not claim one.
  const packageId = held && (command.packageId ?? held);
  return { changes: [{ ref, event, packageId }], conflict: unmet(command, ref, removed), losses: 'ignore' };
}
