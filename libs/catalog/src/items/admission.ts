import type { ItemRef, Refusal } from '@metaledger/model';
import { authorizeChange, type Requester } from '../access/caller';
import { codeDefinedReadOnly } from '../code/code-defined-read-only';
import type { ItemEdit } from '../edits/item-edit';
import { notPerOrganization } from '../organizations/not-per-organization';
import { ownObjectMisplaced } from '../organizations/own-object-misplaced';
import type { Catalog } from '../state/catalog';

/** Whether a name can be written at all. */
export function notWritable(
  catalog: Catalog,
  { ref, event, definition }: Pick<ItemEdit, 'ref' | 'event' | 'definition'>,
): Refusal | undefined {
  const slot = catalog.slot(ref);
  // Removing a stored item is a repair, even when code shadows it.
  if ((event === 'ItemDeleted' && slot?.active) || (event === 'DraftDiscarded' && slot?.draft)) return undefined;
  return codeDefinedReadOnly(catalog, ref) ?? notPerOrganization(catalog, ref) ?? ownObjectMisplaced(ref, definition);
}

/** The gate's first checks, for a command that must make them before it says what the catalog holds. */
export function admit(catalog: Catalog, ref: ItemRef, event: ItemEdit['event'], { caller, dryRun }: Requester): void {
  authorizeChange(caller, ref, true, dryRun);
  const refusal = notWritable(catalog, { ref, event });
  if (refusal) throw refusal;
}
