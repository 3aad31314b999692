import { bodyErased, type Definition, itemKey, type ItemRef, type Refusal } from '@metaledger/model';
import { rehearse } from '../edits/facts';
import type { Cause, ItemEdit } from '../edits/item-edit';
import type { Identified } from '../identity/identify';
import { hasRenamesSince } from '../identity/renames-since';
import { type EarlierNames, earlierNames } from '../renames/earlier-names';
import { nameLost } from '../renames/name-replaced';
import type { Catalog } from '../state/catalog';
import { activePackageOf } from '../state/slot';
import type { Steps } from '../state/steps';
import { keepIfSame } from './save';

/** An active body as it once was. Commands that go back in time bring the past along, so that deciding needs no I/O. */
export interface PastItem {
  ref: ItemRef;
  /** Absent if the item did not exist. */
  definition?: Definition;
  /** The commit in whose names it is written. */
  seq?: number;
  packageId?: string;
  /** If the item is deleted now, the body that it had last. */
  deleted?: Definition;
  copiedFrom?: string;
}

/**
 * The edits that make some items what they once were. They and their parts take their old names back, and whatever
 * else they refer to is given the name that it has now.
 */
export function* restorations(
  catalog: Catalog,
  items: readonly PastItem[],
  { identities }: Identified,
  causeOf: (item: PastItem) => Cause = () => ({ kind: 'restored' }),
): Steps<{ edits: ItemEdit[]; conflict?: Refusal }> {
  const edits = items.map((item) => ({
    ...restoration(catalog, item, causeOf(item)),
    identities: identities.get(itemKey(item.ref)),
  }));
  if (!items.some(({ seq = Infinity }) => hasRenamesSince(catalog, seq))) return { edits };

  const after = yield* rehearse(catalog, edits);
  const bodies = new Map(edits.map(({ ref, definition }) => [itemKey(ref), definition]));
  const scopes = new Map<string | undefined, EarlierNames>();
  let conflict: Refusal | undefined;
  for (const [at, edit] of edits.entries()) {
    const { ref } = edit;
    if (!edit.definition) continue;
    const names =
      scopes.get(ref.organizationId) ??
      earlierNames(after, items[at]?.seq ?? Infinity, ref.organizationId, (other) => bodies.get(itemKey(other)));
    scopes.set(ref.organizationId, names);
    const { ref: present, definition = edit.definition, lost } = names.follow(ref, edit.definition);
    // An organization's copy keeps the name that it is restored under, even if the environment's item has another by now.
    const named = present.name === ref.name ? definition : definition.withBody({ ...definition.body, name: ref.name });
    edits[at] = { ...edit, definition: keepIfSame(named, catalog.slot(ref)?.active) };
    conflict ??= nameLost(ref, lost);
    yield;
  }
  return { edits, conflict };
}

function restoration(catalog: Catalog, item: PastItem, cause: Cause): ItemEdit {
  const { ref, definition: old, packageId, deleted, copiedFrom } = item;
  const slot = catalog.slot(ref);
  if (!old) return { ref, event: 'ItemDeleted', packageId: activePackageOf(slot), cause };
  if (old.isErased && old.hash !== slot?.active?.hash) throw bodyErased(ref);

  const current = slot?.active ?? deleted;
  const adjusted =
    current && (current.wellFormed || current.isErased) && old.wellFormed
      ? old.type.restore?.(old.body, current.body)
      : undefined;
  const definition = keepIfSame(adjusted ? old.withBody(adjusted) : old, slot?.active);
  return { ref, event: 'ItemRestored', definition, packageId, cause, copiedFrom };
}
