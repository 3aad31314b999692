import { itemKey, type ItemRef } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Proposal, Renamed } from '../edits/proposal';
import type { Rename } from '../identity/renames';
import { freshKey } from '../identity/storage';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import type { Steps } from '../state/steps';
import { follow, touchedBy } from './follow';
import { replacedInUse } from './name-replaced';
import { notRewritten } from './not-rewritten';

/**
 * Proposes a command that comes with renames. `propose` is given the catalog as it is after them. The items that it
 * `restores` may give way to a rename, and lose parts to one.
 */
export function* withRenames<Own extends Proposal<AnyEvent>>(
  catalog: Catalog,
  renames: readonly Rename[],
  propose: (renamed: Catalog) => Own,
  restores: (ref: ItemRef) => boolean = () => false,
): Steps<Own> {
  if (renames.length === 0) return propose(catalog);
  const renamed = yield* follow(catalog, renames, restores);
  const users = (yield* touchedBy(catalog, renamed.replaced)).filter((ref) => !restores(ref));
  const refusal = renamed.refusal ?? replacedInUse(catalog, renamed.replaced, users);
  return yield* proposalOf(catalog, { ...renamed, refusal }, propose(renamed.after));
}

/** One proposal, for renames and for what a command does after them. */
export function* proposalOf<Own extends Proposal<AnyEvent>>(catalog: Catalog, renamed: Renamed, own: Own): Steps<Own> {
  if (renamed.asked.length === 0) return own;
  const edits = combine(catalog, renamed.edits, own.edits ?? []);

  const findings = [...(own.findings ?? []), ...(yield* notRewritten(catalog, renamed.renames, edits))];
  return { ...own, edits, findings, renamed, conflict: own.conflict ?? renamed.refusal };
}

/** One edit for each name, the command's own first. A body that the command gives is taken as it is written. */
export function combine(catalog: Catalog, renamed: readonly ItemEdit[], own: readonly ItemEdit[]): ItemEdit[] {
  const rest = new Map(renamed.map((edit) => [itemKey(edit.ref), edit]));
  const combined = own.map((edit): ItemEdit => {
    const first = rest.get(itemKey(edit.ref));
    if (!first) return edit;
    rest.delete(itemKey(edit.ref));
    if (!edit.definition) {
      if (!first.definition) return { ...first, assigned: edit.assigned ?? first.assigned };
      // The table of a deleted object stays under no name, so that a rollback can give it back its old one.
      const emptied = first.renaming?.source &&
        first.assigned && { ref: edit.ref, storage: { table: freshKey(catalog, edit.ref) } };
      return { ...edit, assigned: edit.assigned ?? emptied };
    }
    const isAll = edit.definition.sameAs(first.definition) && edit.packageId === first.packageId;
    const renaming = { ...first.renaming, isAll, pinned: isAll ? first.renaming?.pinned : undefined };
    return { ...edit, renaming, assigned: edit.assigned ?? first.assigned };
  });
  return [...combined, ...rest.values()];
}
