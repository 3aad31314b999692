import { own, sha256 } from '@metaledger/json';
import {
  type DatasourceBody,
  driverIdOf,
  EXTENSION,
  isLookup,
  type ItemRef,
  itemRef,
  type ObjectBody,
  sourceOf,
  SYSTEM_FIELDS,
} from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { type ObjectStorage, storageCountOf, storageOfItem } from './identity-events';

/** Where the values of one body are. A name that is not listed is its own key. */
export interface Placement {
  readonly table: string;
  readonly columns: Readonly<Record<string, string>>;
  /** The tables of the objects that its lookups name. */
  readonly targets: Readonly<Record<string, string>>;
}

export const columnKeyOf = ({ columns }: Placement, field: string): string => own(columns, field) ?? field;

export const keyIn = ({ columns }: ObjectStorage, field: string): string => own(columns, field) ?? field;

export const freshKey = (catalog: Catalog, { name, organizationId }: Omit<ItemRef, 'type'>): string =>
  `${name}$${storageCountOf(catalog, organizationId) + 1}`;

/** Whether a key can hold values, as one that a fork of this catalog has made cannot. */
export const isIssued = (catalog: Catalog, key: string, organizationId: string | undefined): boolean =>
  Number(key.slice(nameInKey(key).length + 1)) <= storageCountOf(catalog, organizationId);

export const nameInKey = (key: string): string => key.replace(/\$\d+$/, '');

/** The name whose storage an item uses. Code that has an old name and lacks the new one uses the new one's. */
export function keeperOf(catalog: Catalog, type: string, name: string): ItemRef {
  const ref = itemRef(type, name);
  const origin = catalog.served(ref)?.origin;
  let keeper = ref;
  if (origin === 'runtime') return ref;
  for (let { heir } = storageOfItem(catalog, ref); heir !== undefined; { heir } = storageOfItem(catalog, keeper)) {
    keeper = itemRef(type, heir);
    if (catalog.served(keeper)) return origin ? ref : keeper;
  }
  return keeper;
}

/** A SQLite datasource that names no file has one under its key, which no rename changes. */
export function withOwnFile(catalog: Catalog, body: DatasourceBody): DatasourceBody {
  if (driverIdOf(body.driver) !== 'sqlite' || body.config.filename !== undefined) return body;
  const { table } = storageOfItem(catalog, keeperOf(catalog, 'datasource', body.name));
  return { ...body, config: { ...body.config, filename: `${table}.auto.db` } };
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
  storageOfItem(catalog, keeperOf(catalog, 'object', name));

/**
 * Where the keys of one scope's fields of an object are noted. An organization's fields of the environment's object are
 * noted under the key of its table, which no rename changes.
 */
export function storageRefOf(catalog: Catalog, object: ItemRef): ItemRef {
  const { name, organizationId } = object;
  const isAdded = organizationId !== undefined && catalog.served(itemRef('object', name)) !== undefined;
  return isAdded
    ? itemRef(EXTENSION, storageUsedBy(catalog, name).table, organizationId)
    : itemRef('object', name, organizationId);
}

/** An organization's id may hold capitals and signs that the name of a table cannot tell apart. */
export const keyWithin = (organizationId: string, key: string): string => `${key}$${sha256(organizationId).slice(-32)}`;

/** The storage of the object that a name means in a scope. */
function storageSeenFrom(catalog: Catalog, name: string, organizationId: string | undefined): ObjectStorage {
  const ref = itemRef('object', name, organizationId);
  if (organizationId === undefined || catalog.served(ref)?.ref.organizationId === undefined)
    return storageUsedBy(catalog, name);
  const storage = storageOfItem(catalog, ref);
  return { ...storage, table: keyWithin(organizationId, storage.table) };
}

/** `organizationId` is the organization that the object is served in, with its extensions. */
export function placementOf(catalog: Catalog, object: ObjectBody, organizationId?: string): Placement {
  const { name, fields } = object;
  const ref = itemRef('object', name, organizationId);
  const isOwn = organizationId !== undefined && !catalog.served(itemRef('object', name));
  const own = storageOfItem(catalog, storageRefOf(catalog, ref));
  const storage = isOwn ? { ...own, table: keyWithin(organizationId, own.table) } : storageUsedBy(catalog, name);
  const columns = columnKeys(storage, [...Object.keys(fields), ...SYSTEM_FIELDS]);
  for (const field of columns.keys())
    if (sourceOf(object, field)?.organizationId !== undefined) columns.set(field, keyIn(own, field));
  const targets = Object.values(fields)
    .filter(isLookup)
    .map(({ reference }): [string, string] => [reference, storageSeenFrom(catalog, reference, organizationId).table]);
  const differing = (pairs: [string, string][]): Record<string, string> =>
    Object.fromEntries(pairs.filter(([named, key]) => named !== key));
  return { table: storage.table, columns: differing([...columns]), targets: differing(targets) };
}
