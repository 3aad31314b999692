export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads a key that a user chose, so that `constructor` finds nothing. */
export const own = <Value>(map: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined =>
  map !== undefined && Object.hasOwn(map, key) ? map[key] : undefined;

export const without = (object: JsonObject, keys: readonly string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

export const dotted = (parent: string, key: string | number): string => (parent ? `${parent}.${key}` : String(key));

/** Code-point order, which no locale can change. */
export const compareText = (left: string, right: string): number => (left < right ? -1 : left > right ? 1 : 0);

/** Deep equality that ignores the order of keys. */
export function sameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => sameJson(item, right[at]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => sameJson(left[key], own(right, key)));
}

export const valueAt = (value: unknown, path: string): unknown =>
  path.split('.').reduce((parent, key) => (isObject(parent) ? own(parent, key) : undefined), value);

/** The text under a dotted path, unless it is empty. */
export function nameAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

/** A list of texts, of which none at all is an empty one. Undefined for anything else. */
export function textsIn(value: unknown): string[] | undefined {
  const list = value ?? [];
  return Array.isArray(list) && list.every((one) => typeof one === 'string') ? list : undefined;
}

export const listAt = (value: unknown, key: string): unknown[] => [valueAt(value, key) ?? []].flat();
