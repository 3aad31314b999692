import { type JsonObject, own } from '@metaledger/json';
import { type ItemRef, partsIn } from '@metaledger/model';
import { withColumnsMoved } from '../identity/assign-storage';
import { type ObjectStorage, storageOfItem } from '../identity/identity-events';
import { isIssued, keyIn } from '../identity/storage';
import type { Catalog } from '../state/catalog';
import { ownItem } from '../state/own-items';
import type { Reclaimed } from './change-events';

/** The keys that an object has in `after`, and would not have in `live`. Those that only a preview has made are empty. */
export function reclaimedIn(catalog: Catalog, live: Catalog, after: Catalog, ref: ItemRef): Reclaimed | undefined {
  const { type, body } = after.slot(ref)?.active ?? {};
  if (!type?.isExtensible) return undefined;
  const [was, is] = [storageOfItem(live, ref), storageOfItem(after, ref)];
  const differs = (key: string, other: string): boolean => key !== other && isIssued(catalog, key, ref.organizationId);
  const table = differs(is.table, was.table) ? is.table : undefined;
  const columns = [...partsIn(body, 'field').keys()]
    .filter((field) => differs(keyIn(is, field), table === undefined ? keyIn(was, field) : field))
    .map((field) => [field, keyIn(is, field)] as const);
  if (table === undefined && columns.length === 0) return undefined;
  return { ...(table !== undefined && { table }), ...(columns.length > 0 && { columns: Object.fromEntries(columns) }) };
}

/** The storage of an object with those keys. Nothing if another object, or another of its fields, has one of them. */
export function storageWith(
  catalog: Catalog,
  live: Catalog,
  ref: ItemRef,
  body: JsonObject,
  { table, columns = {} }: Reclaimed,
): ObjectStorage | undefined {
  const present = storageOfItem(live, ref);
  const isOther = table !== undefined && table !== present.table;
  const names = [...live.names('object', ref.organizationId)].filter((name) => ownItem(live, { ...ref, name }));
  if (isOther && names.some((name) => storageOfItem(live, { ...ref, name }).table === table)) return undefined;
  const [storage, keys] = [isOther ? { table } : present, new Set(Object.values(columns))];
  const others = [...partsIn(body, 'field').keys()].filter((field) => own(columns, field) === undefined);
  if (others.some((field) => keys.has(keyIn(storage, field)))) return undefined;
  const moves = Object.entries(columns).map(([to, key]) => ({ to, key }));
  return withColumnsMoved(catalog, ref, storage, moves, 'runtime');
}
