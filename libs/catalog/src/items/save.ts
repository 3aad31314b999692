import { type Definition, itemKey, type ItemRef } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { ItemEdit } from '../edits/item-edit';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import { editing, type ItemProposal } from '../edits/proposal';
import { identify } from '../identity/identify';
import { predecessorOf, withoutRenameKeys } from '../renames/declared';
import { follow } from '../renames/follow';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { withoutExtensions } from '../state/extensions';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { draftStillStale } from './draft-stale';
import { newCredentials } from './new-credentials';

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

export function* proposeSave(catalog: Catalog, command: Save, { force }: Requester): Steps<ItemProposal> {
  const { ref } = command;
  const identified = identify(catalog, [command]);
  const { renames, identities, sources } = identified;
  const stored = replacedBy(command, catalog.slot(ref));
  // An organization's first copy replaces, for that organization, the environment's.
  const conflict = preconditionFailed(
    command,
    ref,
    stored,
    stored ?? catalog.served(sources.get(itemKey(ref)) ?? ref)?.base,
  );
  const baseHash = baseOfDraft(catalog, command);
  const stale = command.kind === 'save' ? [] : draftStillStale(catalog, ref, { ...command, baseHash });
  const propose = (renamed: Catalog): ItemProposal =>
    editing(
      { ...editOf(renamed, command, baseHash), identities: identities.get(itemKey(ref)) },
      {
        findings: [...newCredentials(renamed, ref, command.definition), ...stale],
        conflict,
        losses: force ? undefined : 'refuse',
      },
    );
  if (command.kind === 'save' || renames.length === 0) return yield* withRenames(catalog, identified, propose);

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

function editOf(catalog: Catalog, command: Save, baseHash: string | undefined): ItemEdit {
  const { ref, move, definition } = command;
  const [slot, isDraft] = [catalog.slot(ref), command.kind === 'saveDraft'];
  const replaced = replacedBy(command, slot);
  const sent = withoutExtensions(catalog, ref, definition, replaced);
  return {
    ref,
    event: isDraft ? 'DraftSaved' : 'ItemSaved',
    definition: keepIfSame(isDraft ? sent : withoutRenameKeys(sent), replaced),
    packageId: command.packageId ?? (isDraft ? draftPackageOf(slot) : activePackageOf(slot)),
    cause: { kind: 'written', move, baseHash },
  };
}
