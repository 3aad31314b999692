import type { Change, Proposal, Renamed } from '../gate/proposal';
import { itemKey, type ItemRef } from '../item-ref';
import { replacedInUse } from '../rules/name-replaced';
import { notRewritten } from '../rules/not-rewritten';
import type { Catalog } from '../state/catalog';
import { freshKey } from '../state/storage';
import type { Steps } from '../steps';
import { follow, touchedBy } from './follow';
import type { Rename } from './renames';

/**
 * Proposes a command that comes with renames. `propose` is given the catalog as it is after them. The items that it
 * `restores` may give way to a rename, and lose parts to one.
 */
export function* withRenames(
  catalog: Catalog,
  renames: readonly Rename[],
  propose: (renamed: Catalog) => Proposal,
  restores: (ref: ItemRef) => boolean = () => false,
): Steps<Proposal> {
  if (renames.length === 0) return propose(catalog);
  const renamed = yield* follow(catalog, renames, restores);
  const users = (yield* touchedBy(catalog, renamed.replaced)).filter((ref) => !restores(ref));
  const refusal = renamed.refusal ?? replacedInUse(catalog, renamed.replaced, users);
  return yield* proposalOf(catalog, { ...renamed, refusal }, propose(renamed.after));
}

/** One proposal, for renames and for what a command does after them. */
export function* proposalOf(catalog: Catalog, renamed: Renamed, own: Proposal): Steps<Proposal> {
  if (renamed.asked.length === 0) return own;
  const changes = combine(catalog, renamed.changes, own.changes);

  const warnings = [...(own.warnings ?? []), ...(yield* notRewritten(catalog, renamed.renames, changes))];
  return { ...own, changes, warnings, renamed, conflict: own.conflict ?? renamed.refusal };
}

/** One change for each name, the command's own first. A body that the command gives is taken as it is written. */
export function combine(catalog: Catalog, renamed: readonly Change[], own: readonly Change[]): Change[] {
  const rest = new Map(renamed.map((change) => [itemKey(change.ref), change]));
  const combined = own.map((change): Change => {
    const first = rest.get(itemKey(change.ref));
    if (!first) return change;
    rest.delete(itemKey(change.ref));
    if (!change.definition) {
      if (!first.definition) return { ...first, storage: change.storage ?? first.storage };
      // The table of a deleted object stays under no name, so that a rollback can give it back its old one.
      const storage = first.renaming?.source && first.storage && { table: freshKey(catalog, change.ref) };
      return { ...change, storage: change.storage ?? storage };
    }
    const isAll = change.definition.sameAs(first.definition) && change.packageId === first.packageId;
    const renaming = { ...first.renaming, isAll, pinned: isAll ? first.renaming?.pinned : undefined };
    return { ...change, renaming, storage: change.storage ?? first.storage, storageRef: first.storageRef };
  });
  return [...combined, ...rest.values()];
}
