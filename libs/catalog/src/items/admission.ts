import { itemKey, type ItemRef, nameKey, type Refusal } from '@metaledger/model';
import { authorizeChange, type Requester } from '../access/caller';
import { codeDefinedReadOnly } from '../code/code-defined-read-only';
import { isUpgraded, type ItemEdit } from '../edits/item-edit';
import type { Trial } from '../edits/trial';
import { notPerOrganization } from '../organizations/not-per-organization';
import { ownObjectMisplaced } from '../organizations/own-object-misplaced';
import type { Catalog } from '../state/catalog';
import { isShadowedObject } from '../state/own-items';

/** Whether a name can be written at all. */
export function notWritable(
  catalog: Catalog,
  { ref, event, definition }: Pick<ItemEdit, 'ref' | 'event' | 'definition'>,
): Refusal | undefined {
  const slot = catalog.slot(ref);
  // Removing a stored item is a repair, even when code shadows it.
  if ((event === 'ItemDeleted' && slot?.active) || (event === 'DraftDiscarded' && slot?.draft)) return undefined;
  // A shadowed object may need a repair before it can be renamed.
  if (isShadowedObject(catalog, ref)) return ownObjectMisplaced(ref, definition);
  return codeDefinedReadOnly(catalog, ref) ?? notPerOrganization(catalog, ref) ?? ownObjectMisplaced(ref, definition);
}

/** The gate's first checks, for a command that must make them before it says what the catalog holds. */
export function admit(catalog: Catalog, ref: ItemRef, event: ItemEdit['event'], { caller, dryRun }: Requester): void {
  authorizeChange(caller, ref, true, dryRun);
  const refusal = notWritable(catalog, { ref, event });
  if (refusal) throw refusal;
}

/** The same for an edit at the gate. An organization's object may take a name that the same command frees. */
export function editNotWritable(edit: ItemEdit, { before, edits }: Trial): Refusal | undefined {
  const refusal = isUpgraded(edit) ? undefined : notWritable(before, edit);
  const isFreed = ({ ref, event }: ItemEdit): boolean => event === 'ItemDeleted' && itemKey(ref) === nameKey(edit.ref);
  const mayTake =
    refusal?.issues[0]?.rule === 'not-per-organization' && edit.definition?.type.isExtensible && edits.some(isFreed);
  return mayTake ? ownObjectMisplaced(edit.ref, edit.definition) : refusal;
}
