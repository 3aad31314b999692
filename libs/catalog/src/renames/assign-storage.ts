import type { Origin } from '../definition';
import { addTo } from '../grouping';
import { itemRef } from '../item-ref';
import { sameJson } from '../json/json';
import { Catalog } from '../state/catalog';
import { columnKeys, freshKey, keeperOf, type ObjectStorage, storageUsedBy } from '../state/storage';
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
    const keeper = keeperOf(catalog, name);
    const to = own.find(({ part }) => !part)?.to ?? keeper;
    if (to !== keeper) left.set(keeper, { table: freshKey(catalog, keeper), ...(origin === 'code' && { heir: to }) });
    entered.set(
      to,
      withColumnsMoved(
        catalog,
        name,
        own.filter(({ part }) => part),
        origin,
      ),
    );
  }
  return new Map(
    [...new Map([...left, ...entered])].filter(([name, storage]) => !sameJson(storage, catalog.storage(name))),
  );
}

function withColumnsMoved(catalog: Catalog, object: string, renames: readonly Rename[], origin: Origin): ObjectStorage {
  const storage = storageUsedBy(catalog, object);
  const fields = partsIn(catalog.served(itemRef('object', object))?.definition.body, 'field');
  const keys = columnKeys(storage, [...fields.keys(), ...renames.map(({ from }) => from)]);
  const columns = new Map(Object.entries(storage.columns ?? {}));
  const former = new Map(Object.entries(storage.formerColumns ?? {}));
  const holders = new Map([...columns].map(([name, key]) => [key, name]));
  // Code that was rolled back and is deployed again finds its columns in place.
  const moves = renames
    .map(({ from, to }) => ({ to, key: keys.get(from) ?? from }))
    .filter(({ to, key }) => (columns.get(to) ?? to) !== key);

  for (const { key } of moves) {
    const name = holders.get(key) ?? key;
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
