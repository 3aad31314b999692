import type { ObjectStorage } from '../events/rename-events';
import { itemRef } from '../item-ref';
import { own } from '../json/json';
import { isLookup, SYSTEM_FIELDS } from '../types/object/field-paths';
import type { ObjectBody } from '../types/object/object-shape';
import { Catalog } from './catalog';

/** Where the values of one body are. A name that is not listed is its own key. */
export interface Placement {
  readonly table: string;
  readonly columns: Readonly<Record<string, string>>;
  /** The tables of the objects that its lookups name. */
  readonly targets: Readonly<Record<string, string>>;
}

export const columnKeyOf = ({ columns }: Placement, field: string): string => own(columns, field) ?? field;

export const freshKey = (catalog: Catalog, name: string): string => `${name}$${catalog.storageCount + 1}`;

/** Whether a key can hold values, as one that a fork of this catalog has made cannot. */
export const isIssued = (catalog: Catalog, key: string): boolean =>
  Number(key.slice(nameInKey(key).length + 1)) <= catalog.storageCount;

export const nameInKey = (key: string): string => key.replace(/\$\d+$/, '');

/** The name whose storage an object uses. Code that has an old name and lacks the new one uses the new one's. */
export function keeperOf(catalog: Catalog, name: string): string {
  const origin = catalog.served(itemRef('object', name))?.origin;
  let keeper = name;
  if (origin === 'runtime') return name;
  for (let { heir } = catalog.storage(name); heir !== undefined; { heir } = catalog.storage(heir)) {
    if (catalog.served(itemRef('object', heir))) return origin ? name : heir;
    keeper = heir;
  }
  return keeper;
}

/** The same holds for fields. */
export function columnKeys(
  { columns, formerColumns = {} }: ObjectStorage,
  fields: readonly string[],
): Map<string, string> {
  const keys = new Map(fields.map((name) => [name, own(columns, name) ?? name]));
  for (const [name, key] of Object.entries(formerColumns).reverse())
    if (keys.has(name) && ![...keys.values()].includes(key)) keys.set(name, key);
  return keys;
}

export const storageUsedBy = (catalog: Catalog, name: string): ObjectStorage =>
  catalog.storage(keeperOf(catalog, name));

export function placementOf(catalog: Catalog, { name, fields }: ObjectBody): Placement {
  const storage = storageUsedBy(catalog, name);
  const columns = [...columnKeys(storage, [...Object.keys(fields), ...SYSTEM_FIELDS])];
  const targets = Object.values(fields)
    .filter(isLookup)
    .map(({ reference }): [string, string] => [reference, storageUsedBy(catalog, reference).table]);
  const differing = (pairs: [string, string][]): Record<string, string> =>
    Object.fromEntries(pairs.filter(([named, key]) => named !== key));
  return { table: storage.table, columns: differing(columns), targets: differing(targets) };
}
