import { addTo, sameJson } from '@metaledger/json';
import { itemKey, type ItemRef, type Origin, parseItemKey, partsIn } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { type Assigned, type ObjectStorage, storageOfItem } from './identity-events';
import type { Rename } from './renames';
import { columnKeys, freshKey, keeperOf, nameInKey, storageRefOf } from './storage';

/** The storage of each name that some renames touch. Files, tables and columns go with what is renamed. */
export function assignStorage(catalog: Catalog, renames: readonly Rename[], origin: Origin): Assigned[] {
  const byObject = new Map<string, Rename[]>();
  for (const rename of renames)
    if (catalog.types.forStored(rename.type).hasStorage) addTo(byObject, itemKey(rename), rename);

  const [left, entered] = [[] as Assigned[], [] as Assigned[]];
  for (const [key, own] of byObject) {
    const [object, name] = [parseItemKey(key), own.find(({ part }) => !part)?.to];
    const home = name === undefined ? storageRefOf(catalog, object) : object;
    const keeper = origin === 'code' ? keeperOf(catalog, object.type, object.name) : home;
    const to = { ...keeper, name: name ?? keeper.name };
    // A stored object that comes or goes leaves the way open for code to return to the name.
    const heirOf = (one: ItemRef): string | undefined =>
      origin === 'code' ? undefined : storageOfItem(catalog, one).heir;
    const vacant = withHeir({ table: freshKey(catalog, keeper) }, origin === 'code' ? to.name : heirOf(keeper));
    if (to.name !== keeper.name) left.push({ ref: keeper, storage: vacant });
    const parts = own.filter(({ part }) => part);
    const storage = withFieldsRenamed(catalog, object, storageOfItem(catalog, keeper), parts, origin);
    entered.push({ ref: to, storage: withHeir(storage, heirOf(to)) });
  }
  const last = new Map([...left, ...entered].map((assigned) => [itemKey(assigned.ref), assigned]));
  return [...last.values()].filter(({ ref, storage }) => !sameJson(storage, storageOfItem(catalog, ref)));
}

const withHeir = (storage: ObjectStorage, heir: string | undefined): ObjectStorage =>
  heir === undefined ? storage : { ...storage, heir };

function withFieldsRenamed(
  catalog: Catalog,
  object: ItemRef,
  storage: ObjectStorage,
  renames: readonly Rename[],
  origin: Origin,
): ObjectStorage {
  const fields = partsIn(catalog.served(object)?.definition.body, 'field');
  const keys = columnKeys(storage, [...fields.keys(), ...renames.map(({ from }) => from)]);
  const moves = renames.map(({ from, to }) => ({ to, key: keys.get(from) ?? from }));
  return withColumnsMoved(catalog, object, storage, moves, origin);
}

/** Gives columns to fields. A name that loses its column starts empty. */
export function withColumnsMoved(
  catalog: Catalog,
  { organizationId }: ItemRef,
  storage: ObjectStorage,
  asked: readonly { to: string; key: string }[],
  origin: Origin,
): ObjectStorage {
  const columns = new Map(Object.entries(storage.columns ?? {}));
  const former = new Map(Object.entries(storage.formerColumns ?? {}));
  const holders = new Map([...columns].map(([name, key]) => [key, name]));
  // Code that was rolled back and is deployed again finds its columns in place.
  const moves = asked.filter(({ to, key }) => (columns.get(to) ?? to) !== key);

  for (const { key } of moves) {
    const name = holders.get(key) ?? key;
    // No name has a column whose name was taken by a rename.
    if (!holders.has(key) && (columns.has(key) || nameInKey(key) !== key)) continue;
    columns.set(name, freshKey(catalog, { name, organizationId }));
    if (origin === 'code') former.set(name, key);
  }
  for (const { to, key } of moves) {
    former.delete(to);
    if (to === key) columns.delete(to);
    else columns.set(to, key);
  }
  return {
    table: storage.table,
    ...(columns.size > 0 && { columns: Object.fromEntries(columns) }),
    ...(former.size > 0 && { formerColumns: Object.fromEntries(former) }),
  };
}
