import type { Severity } from '../finding';
import { isObject } from '../json/json';
import type { Reference } from './metadata-type';

/** Builders for the references that several types share. Each gives nothing for an absent name. */

export const toItem = (
  type: string,
  name: string | undefined,
  path: string,
  rule: string,
  severity?: Severity,
): Reference[] => (name ? [{ path, rule, target: { type, name }, severity }] : []);

export const toObject = (name: string | undefined, path: string): Reference[] =>
  toItem('object', name, path, 'object-reference-unknown');

export const lookupTopic = (field: string): string => `lookup:${field}`;

/** The lookups that a dotted field path crosses. */
export const lookupsCrossed = (field: string): string[] => field.split('.').slice(0, -1).map(lookupTopic);

export function toField(
  object: string | undefined,
  field: string | undefined,
  path: string,
  rule: string,
  severity?: Severity,
): Reference[] {
  if (!object || !field) return [];
  const target = { type: 'object', name: object };
  return [{ path, rule, severity, target, need: { kind: 'field', name: field }, listens: lookupsCrossed(field) }];
}

export function toMembers(
  dataset: string | undefined,
  kind: 'dimension' | 'measure',
  names: readonly string[] | undefined,
  path: string,
  rule: string,
): Reference[] {
  if (!dataset) return [];
  return each(names, path, (name, at) => [
    { path: at, rule, target: { type: 'dataset', name: dataset }, need: { kind, name } },
  ]);
}

/** Maps the items of a list that may be absent, handing each its path. */
export const each = <Item>(
  items: readonly Item[] | undefined,
  path: string,
  list: (item: Item, path: string) => Reference[],
): Reference[] => items?.flatMap((item, at) => list(item, `${path}.${at}`)) ?? [];

export function eachEntry<Item>(
  map: Readonly<Record<string, Item>> | undefined,
  path: string,
  list: (item: Item, path: string, key: string) => Reference[],
): Reference[] {
  const references: Reference[] = [];
  for (const key in map)
    for (const reference of list(map[key] as Item, `${path}.${key}`, key)) references.push(reference);
  return references;
}

/** Visits the field keys of a Mongo-like filter. `{account: {owner: 1}}` names `account` alone: the rest may be JSON. */
export function eachFilterKey(
  filter: unknown,
  path: string,
  list: (field: string, path: string) => Reference[],
): Reference[] {
  if (Array.isArray(filter)) return each(filter, path, (branch, at) => eachFilterKey(branch, at, list));
  if (!isObject(filter)) return [];
  return eachEntry(filter, path, (value, at, key) =>
    key.startsWith('$') ? eachFilterKey(value, at, list) : list(key, at),
  );
}
