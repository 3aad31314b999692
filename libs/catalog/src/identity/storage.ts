import { own, sha256 } from '@metaledger/json';
import {
  type DatasourceBody,
  datasourceOf,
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
import { identityOfItem, identityOfPart, partNames, wholeOf } from './identities';
import { StorageKeys } from './storage-keys';

/** Where the values of one body are. A name that is not listed is its own key. */
export interface Placement {
  readonly table: string;
  readonly columns: Readonly<Record<string, string>>;
  /** The tables of the objects that its lookups name. */
  readonly targets: Readonly<Record<string, string>>;
}

export const columnKeyOf = ({ columns }: Placement, field: string): string => own(columns, field) ?? field;

/** A SQLite datasource that names no file has one under its identity, which no rename changes. */
export function withOwnFile(catalog: Catalog, body: DatasourceBody): DatasourceBody {
  if (driverIdOf(body.driver) !== 'sqlite' || body.config.filename !== undefined) return body;
  const identity = identityOfItem(catalog, itemRef('datasource', body.name));
  return { ...body, config: { ...body.config, filename: `${identity}.auto.db` } };
}

/** An organization's id may hold capitals and signs that the name of a table cannot tell apart. */
export const keyWithin = (organizationId: string, key: string): string => `${key}$${sha256(organizationId).slice(-32)}`;

/** The key of the table of the object that a name means in a scope. */
export function tableSeenFrom(catalog: Catalog, name: string, organizationId: string | undefined): string {
  const served = catalog.served(itemRef('object', name, organizationId));
  const keys = new StorageKeys(catalog, datasourceOf((served?.base.usable ?? {}) as ObjectBody));
  return tableOf(catalog, keys, itemRef('object', name, served?.ref.organizationId));
}

function tableOf(catalog: Catalog, keys: StorageKeys, ref: ItemRef): string {
  const key = keys.of(ref, identityOfItem(catalog, ref));
  return ref.organizationId === undefined ? key : keyWithin(ref.organizationId, key);
}

/** `organizationId` is the organization that the object is served in, with its extensions. */
export function placementOf(catalog: Catalog, object: ObjectBody, organizationId?: string): Placement {
  const { name, fields } = object;
  const isOwn = organizationId !== undefined && !catalog.served(itemRef('object', name));
  const ref = itemRef('object', name, isOwn ? organizationId : undefined);
  const [whole, keys] = [wholeOf(catalog, ref, undefined), new StorageKeys(catalog, datasourceOf(object))];
  const [inherent, added] = [
    partNames(catalog, whole, 'field'),
    partNames(catalog, { ...whole, type: EXTENSION, organizationId }, 'field'),
  ];

  const columns = [...Object.keys(fields), ...SYSTEM_FIELDS].map((field): [string, string] =>
    !isOwn && sourceOf(object, field)?.organizationId !== undefined
      ? [field, keys.of(added.space, added.of(field))]
      : [field, keys.of(inherent.space, identityOfPart(catalog, ref, inherent, field))],
  );
  const targets = Object.values(fields)
    .filter(isLookup)
    .map(({ reference }): [string, string] => [reference, tableSeenFrom(catalog, reference, organizationId)]);
  const differing = (pairs: [string, string][]): Record<string, string> =>
    Object.fromEntries(pairs.filter(([named, key]) => named !== key));
  return {
    table: tableOf(catalog, keys, ref),
    columns: differing(columns),
    targets: differing(targets),
  };
}
