import { type Requester } from '../caller';
import type { Definition } from '../definition';
import type { Change, Proposal } from '../gate/proposal';
import type { ItemRef } from '../item-ref';
import { declaredRenames, predecessorOf, withoutRenameKeys } from '../renames/declared';
import { follow } from '../renames/follow';
import { withRenames } from '../renames/with-renames';
import { newCredentials } from '../rules/new-credentials';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import { withoutExtensions } from '../state/extensions';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import type { Steps } from '../steps';

export interface Save extends Precondition {
  kind: 'save' | 'saveDraft';
  ref: ItemRef;
  definition: Definition;
  packageId?: string;
  move?: boolean;
}

/** Another order of keys is no change, so the stored bytes and their hash stay. */
export const keepIfSame = (sent: Definition, stored: Definition | undefined): Definition =>
  stored && sent.sameAs(stored) ? stored : sent;

export function* proposeSave(catalog: Catalog, command: Save, { force }: Requester): Steps<Proposal> {
  const { ref } = command;
  const renames = declaredRenames(catalog, ref, command.definition);
  const stored = replacedBy(command, catalog.slot(ref));
  // An organization's first copy replaces, for that organization, the environment's.
  const conflict = preconditionFailed(command, ref, stored, stored ?? catalog.served(renames[0] ?? ref)?.base);
  const propose = (renamed: Catalog): Proposal => ({
    changes: [{ baseHash: baseOfDraft(catalog, command), ...changeOf(renamed, command) }],
    credentials: newCredentials(renamed, ref, command.definition),
    conflict,
    losses: force ? 'ignore' : 'refuse',
  });
  if (command.kind === 'save' || renames.length === 0) return yield* withRenames(catalog, renames, propose);

  // A draft keeps its `renamedFrom` until it is published, and is judged as if the rename were made.
  const renamed = yield* follow(catalog, renames);
  return { ...propose(renamed.after), renamed };
}

const replacedBy = ({ kind }: Save, slot: Slot | undefined): Definition | undefined =>
  (kind === 'saveDraft' ? slot?.draft?.definition : undefined) ?? slot?.active;

/** A draft keeps its base, however often it is saved, unless it comes to replace another item. */
function baseOfDraft(catalog: Catalog, { kind, ref, definition }: Save): string | undefined {
  if (kind !== 'saveDraft') return undefined;
  const [draft, base] = [catalog.slot(ref)?.draft, predecessorOf(catalog, ref, definition)];
  return draft && predecessorOf(catalog, ref, draft.definition) === base ? draft.baseHash : base?.hash;
}

function changeOf(catalog: Catalog, command: Save): Change {
  const { ref, move, definition } = command;
  const [slot, isDraft] = [catalog.slot(ref), command.kind === 'saveDraft'];
  const replaced = replacedBy(command, slot);
  const sent = withoutExtensions(catalog, ref, definition, replaced);
  return {
    ref,
    event: isDraft ? 'DraftSaved' : 'ItemSaved',
    definition: keepIfSame(isDraft ? sent : withoutRenameKeys(sent), replaced),
    packageId: command.packageId ?? (isDraft ? draftPackageOf(slot) : activePackageOf(slot)),
    move,
  };
}
