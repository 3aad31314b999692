import { own, sha256 } from '@metaledger/json';
import {
  type DatasourceBody,
  driverIdOf,
  EXTENSION,
  isLookup,
  type ItemRef,
  itemRef,
  type ObjectBody,
  sharedRef,
  sourceOf,
  SYSTEM_FIELDS,
} from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { identityOfItem, identityOfPart, partNames, wholeOf } from './identities';
import { KEYS } from './identity-events';
import { type Space, spaceKey } from './names';

/** Where the values of one body are. A name that is not listed is its own key. */
export interface Placement {
  readonly table: string;
  readonly columns: Readonly<Record<string, string>>;
  /** The tables of the objects that its lookups name. */
  readonly targets: Readonly<Record<string, string>>;
}

export const columnKeyOf = ({ columns }: Placement, field: string): string => own(columns, field) ?? field;

/** A table, a column or a file is known by the identity of what it holds, unless a database that had it first was adopted. */
export const keyOfIdentity = (catalog: Catalog, space: Space, identity: string): string =>
  catalog.get(KEYS, spaceKey(space) + identity) ?? identity;

/** The key of an object's table, or of a datasource's file, in that very scope. */
export const keyOfItem = (catalog: Catalog, ref: ItemRef): string =>
  keyOfIdentity(catalog, ref, identityOfItem(catalog, ref));

/** A SQLite datasource that names no file has one under its key, which no rename changes. */
export function withOwnFile(catalog: Catalog, body: DatasourceBody): DatasourceBody {
  if (driverIdOf(body.driver) !== 'sqlite' || body.config.filename !== undefined) return body;
  const key = keyOfItem(catalog, itemRef('datasource', body.name));
  return { ...body, config: { ...body.config, filename: `${key}.auto.db` } };
}

/** An organization's id may hold capitals and signs that the name of a table cannot tell apart. */
export const keyWithin = (organizationId: string, key: string): string => `${key}$${sha256(organizationId).slice(-32)}`;

/** The key of the table of the object that a name means in a scope. */
export function tableSeenFrom(catalog: Catalog, name: string, organizationId: string | undefined): string {
  const ref = itemRef('object', name, organizationId);
  if (organizationId === undefined || catalog.served(ref)?.ref.organizationId === undefined)
    return keyOfItem(catalog, sharedRef(ref));
  return keyWithin(organizationId, keyOfItem(catalog, ref));
}

/** `organizationId` is the organization that the object is served in, with its extensions. */
export function placementOf(catalog: Catalog, object: ObjectBody, organizationId?: string): Placement {
  const { name, fields } = object;
  const isOwn = organizationId !== undefined && !catalog.served(itemRef('object', name));
  const ref = itemRef('object', name, isOwn ? organizationId : undefined);
  const whole = wholeOf(catalog, ref, undefined);
  const [inherent, added] = [
    partNames(catalog, whole, 'field'),
    partNames(catalog, { ...whole, type: EXTENSION, organizationId }, 'field'),
  ];

  const columns = [...Object.keys(fields), ...SYSTEM_FIELDS].map((field): [string, string] =>
    !isOwn && sourceOf(object, field)?.organizationId !== undefined
      ? [field, keyOfIdentity(catalog, added.space, added.of(field))]
      : [field, keyOfIdentity(catalog, inherent.space, identityOfPart(catalog, ref, inherent, field))],
  );
  const targets = Object.values(fields)
    .filter(isLookup)
    .map(({ reference }): [string, string] => [reference, tableSeenFrom(catalog, reference, organizationId)]);
  const differing = (pairs: [string, string][]): Record<string, string> =>
    Object.fromEntries(pairs.filter(([named, key]) => named !== key));
  const table = keyOfItem(catalog, ref);
  return {
    table: isOwn ? keyWithin(organizationId, table) : table,
    columns: differing(columns),
    targets: differing(targets),
  };
}
