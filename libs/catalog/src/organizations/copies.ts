import { type Definition, itemKey, type ItemRef, nameKey, sharedRef } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Catalog } from '../state/catalog';
import type { Slot } from '../state/slot';

const mayBeCopy = ({ types }: Catalog, { type, organizationId }: ItemRef): boolean =>
  organizationId !== undefined && types.forStored(type).perOrganization === true;

/** The environment's stored item that an organization's item replaces. */
export const originalOf = (catalog: Catalog, ref: ItemRef): Definition | undefined =>
  mayBeCopy(catalog, ref) && !catalog.code.item(ref) ? catalog.slot(sharedRef(ref))?.active : undefined;

export function isBehind(catalog: Catalog, { ref, active, copiedFrom }: Slot): boolean {
  const original = active && originalOf(catalog, ref);
  return original !== undefined && original.hash !== copiedFrom && !original.sameAs(active);
}

/** The bases that a rebase of these copies would need from the log. */
export const basesWanted = (catalog: Catalog, slots: readonly Slot[]): string[] => [
  ...new Set(
    slots.flatMap(({ ref, active, copiedFrom }) =>
      active && mayBeCopy(catalog, ref) && copiedFrom !== originalOf(catalog, ref)?.hash ? (copiedFrom ?? []) : [],
    ),
  ),
];

/** Notes on each edit of a copy which body of the environment it started from. */
export function withBases(catalog: Catalog, edits: readonly ItemEdit[]): readonly ItemEdit[] {
  const needsOne = ({ ref, definition, copiedFrom }: ItemEdit): boolean =>
    definition !== undefined && copiedFrom === undefined && mayBeCopy(catalog, ref);
  if (!edits.some(needsOne)) return edits;
  const live = new Map(edits.filter(({ event }) => event.startsWith('Item')).map((one) => [itemKey(one.ref), one]));
  return edits.map((edit) =>
    needsOne(edit) ? { ...edit, copiedFrom: baseOf(catalog, edit, live.get(nameKey(edit.ref))) } : edit,
  );
}

/** `shared` is what the same command does to the environment's item. */
function baseOf(catalog: Catalog, edit: ItemEdit, shared: ItemEdit | undefined): string | undefined {
  const { ref, event, definition, renaming } = edit;
  const original = shared ? shared.definition : catalog.slot(sharedRef(ref))?.active;
  const slot = renaming?.source ?? catalog.slot(ref);
  // With no live copy, a save is taken to finish the draft, as an editor's or a repair does.
  const draft = event === 'DraftSaved' || event === 'ItemPublished' || !slot?.active ? slot?.draft : undefined;
  if ((!draft && !slot?.active) || original?.sameAs(definition) || (renaming?.source && !original))
    return original?.hash;
  const { copiedFrom } = draft ?? slot ?? {};
  // A rename rewrites the original and the copy alike, so a copy that was level stays level.
  return renaming && shared?.renaming?.isAll && shared.renaming.was?.hash === copiedFrom ? original?.hash : copiedFrom;
}
