import { isObject, own, sameJson } from '@metaledger/json';
import type { ItemRef } from '@metaledger/model';
import { Catalog } from '../state/catalog';

const WORDING = new Set(['label', 'pluralLabel', 'description', 'inlineHelpText', 'icon']);

/** Most edits of an object change only its texts, and comparing those is far quicker than comparing access. */
export function isOnlyReworded(catalogs: readonly Catalog[], ref: ItemRef): boolean {
  const [before, after] = catalogs.map((catalog) => catalog.slot(ref));
  if (ref.type !== 'object' || !before?.active || !after?.active || before.packageId !== after.packageId) return false;
  const isAlike = (
    one: unknown,
    other: unknown,
    inside: (key: string, left: unknown, right: unknown) => boolean,
  ): boolean =>
    isObject(one) &&
    isObject(other) &&
    Object.keys({ ...one, ...other }).every((key) => inside(key, own(one, key), own(other, key)));
  const isSameKey = (key: string, left: unknown, right: unknown): boolean =>
    (WORDING.has(key) && typeof left === 'string' && typeof right === 'string') || sameJson(left, right);
  return isAlike(before.active.body, after.active.body, (key, left, right) =>
    key === 'fields' ? isAlike(left, right, (_, was, is) => isAlike(was, is, isSameKey)) : isSameKey(key, left, right),
  );
}
