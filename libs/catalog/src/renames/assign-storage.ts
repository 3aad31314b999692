import type { Origin } from '../definition';
import type { ObjectStorage } from '../events/rename-events';
import { addTo } from '../grouping';
import { itemRef } from '../item-ref';
import { sameJson } from '../json/json';
import { Catalog } from '../state/catalog';
import { columnKeys, freshKey, keeperOf, nameInKey } from '../state/storage';
import { partsIn } from './parts';
import type { Rename } from './renames';

/** The storage of each object name that some renames touch. Tables and columns go with what is renamed. */
export function assignStorage(
  catalog: Catalog,
  renames: readonly Rename[],
  origin: Origin,
): Map<string, ObjectStorage> {
  const byObject = new Map<string, Rename[]>();
  for (const rename of renames) if (rename.type === 'object') addTo(byObject, rename.name, rename);

  const [left, entered] = [new Map<string, ObjectStorage>(), new Map<string, ObjectStorage>()];
  for (const [name, own] of byObject) {
    const keeper = origin === 'code' ? keeperOf(catalog, name) : name;
    const to = own.find(({ part }) => !part)?.to ?? keeper;
    // A stored object that comes or goes leaves the way open for code to return to the name.
    const heirOf = (one: string): string | undefined => (origin === 'code' ? undefined : catalog.storage(one).heir);
    if (to !== keeper)
      left.set(keeper, withHeir({ table: freshKey(catalog, keeper) }, origin === 'code' ? to : heirOf(keeper)));
    const parts = own.filter(({ part }) => part);
    entered.set(to, withHeir(withFieldsRenamed(catalog, name, catalog.storage(keeper), parts, origin), heirOf(to)));
  }
  return new Map(
    [...new Map([...left, ...entered])].filter(([name, storage]) => !sameJson(storage, catalog.storage(name))),
  );
}

const withHeir = (storage: ObjectStorage, heir: string | undefined): ObjectStorage =>
  heir === undefined ? storage : { ...storage, heir };

function withFieldsRenamed(
  catalog: Catalog,
  object: string,
  storage: ObjectStorage,
  renames: readonly Rename[],
  origin: Origin,
): ObjectStorage {
  const fields = partsIn(catalog.served(itemRef('object', object))?.definition.body, 'field');
  const keys = columnKeys(storage, [...fields.keys(), ...renames.map(({ from }) => from)]);
  const moves = renames.map(({ from, to }) => ({ to, key: keys.get(from) ?? from }));
  return withColumnsMoved(catalog, storage, moves, origin);
}

/** Gives columns to fields. A name that loses its column starts empty. */
export function withColumnsMoved(
  catalog: Catalog,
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
    columns.set(name, freshKey(catalog, name));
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
