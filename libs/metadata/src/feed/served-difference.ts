import type { Catalog } from '@metaledger/catalog';
import { projectionOf } from '@metaledger/ledger';
import { itemRef, nameKey } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import type { ItemName } from '@metaledger/requests';
import { type Readable, ServedMetadataProjection } from '../served-metadata.projection';

export interface ServedItem extends ItemName {
  served: Readable;
}

export interface ServedDifference {
  changed: ServedItem[];
  removed: ItemName[];
  /** An erased body may have shaped other names, which can no longer be told. */
  isIncomplete?: boolean;
}

export const distinct = (names: readonly ItemName[]): ItemName[] => [
  ...new Map(names.map((name) => [nameKey(name), name])).values(),
];

/** How the reads of some names differ between catalogs. A name counts if it differs from any of the earlier ones. */
export async function servedDifference(
  names: readonly ItemName[],
  organizationId: string | undefined,
  earlier: readonly Catalog[],
  later: Catalog,
): Promise<ServedDifference> {
  const difference: ServedDifference = { changed: [], removed: [] };
  await inSlices(names, ({ type, name }) => {
    if (!later.types.find(type)) return;
    const readIn = (catalog: Catalog): Readable | undefined =>
      projectionOf(ServedMetadataProjection, catalog).find(itemRef(type, name, organizationId));
    const served = readIn(later);
    if (earlier.every((catalog) => readsTheSame(readIn(catalog), served))) return;
    if (served) difference.changed.push({ type, name, served });
    else difference.removed.push({ type, name });
  });
  return difference;
}

/** Nothing can be said of an erased body, so it counts as different. */
function readsTheSame(one: Readable | undefined, other: Readable | undefined): boolean {
  if (!one || !other) return one === other;
  return (
    !one.definition.isErased &&
    !other.definition.isErased &&
    one.definition.hash === other.definition.hash &&
    one.origin === other.origin &&
    one.packageId === other.packageId
  );
}
