import { sameJson } from '@metaledger/json';
import { bodyErased, type Definition, type ItemRef } from '@metaledger/model';
import type { Cause, ItemEdit } from '../edits/item-edit';
import { withColumnsMoved } from '../identity/assign-storage';
import { type Assigned, type ObjectStorage, storageOfItem } from '../identity/identity-events';
import type { Rename } from '../identity/renames';
import { keyIn } from '../identity/storage';
import type { Catalog } from '../state/catalog';
import { activePackageOf } from '../state/slot';
import { keepIfSame } from './save';

/** An active body as it once was. Commands that go back in time bring the past along, so that deciding needs no I/O. */
export interface PastItem {
  ref: ItemRef;
  /** Absent if the item did not exist. */
  definition?: Definition;
  packageId?: string;
  /** If the item is deleted now, the body that it had last. */
  deleted?: Definition;
  /** The renames that take it, and its parts, back to the names of that time. */
  renames?: readonly Rename[];
  /** For an object, where its records were. */
  storage?: ObjectStorage;
  copiedFrom?: string;
}

export const renamesBack = (items: readonly PastItem[]): Rename[] => items.flatMap(({ renames = [] }) => renames);

/** The edit that makes an item what it once was. */
export function restoration(catalog: Catalog, item: PastItem, cause: Cause = { kind: 'restored' }): ItemEdit {
  const { ref, definition: old, packageId, deleted } = item;
  const slot = catalog.slot(ref);
  if (!old) return { ref, event: 'ItemDeleted', packageId: activePackageOf(slot), cause };
  if (old.isErased && old.hash !== slot?.active?.hash) throw bodyErased(ref);
  const current = slot?.active ?? deleted;
  const adjusted =
    current && (current.wellFormed || current.isErased) && old.wellFormed
      ? old.type.restore?.(old.body, current.body)
      : undefined;
  return {
    ref,
    event: 'ItemRestored',
    definition: keepIfSame(adjusted ? old.withBody(adjusted) : old, slot?.active),
    packageId,
    cause,
    assigned: storageToRestore(catalog, item),
    copiedFrom: item.copiedFrom,
  };
}

/** What code or an extension has renamed since is not for a rollback of the object to undo. */
export function storageToRestore(catalog: Catalog, { ref, storage }: PastItem): Assigned | undefined {
  const present = storageOfItem(catalog, ref);
  if (!storage || (present.heir ?? present.formerColumns) !== undefined) return undefined;
  const added = catalog
    .extensionsOf(ref)
    .filter((extension) => extension.ref.organizationId === ref.organizationId && storage.table === present.table)
    .flatMap(({ body }) => Object.keys(body.fields ?? {}).map((to) => ({ to, key: keyIn(present, to) })));
  const restored = added.length > 0 ? withColumnsMoved(catalog, ref, storage, added, 'runtime') : storage;
  return sameJson(present, restored) ? undefined : { ref, storage: restored };
}
