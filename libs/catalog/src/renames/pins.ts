import { isObject, type JsonObject, own } from '@metaledger/json';

/**
 * Where a key is absent, a body may mean one of its own names: an external object's name is also its table's. A rename
 * must then write that key down, and its inverse takes it out again.
 */
export interface Pin {
  readonly path: readonly string[];
  /** What the key must say, and what its absence would now mean. */
  readonly value: unknown;
  readonly byDefault: unknown;
}

/** `written` are the dotted paths that earlier renames wrote down. Only those are ever taken out. */
export function withPins(
  original: JsonObject,
  pins: readonly Pin[],
  written: readonly string[] = [],
): { body: JsonObject; pinned?: string[] } {
  const body = pins.length > 0 ? (JSON.parse(JSON.stringify(original)) as JsonObject) : original;
  const pinned = new Set(written);
  const visit = (holder: JsonObject, pin: Pin, depth: number): void => {
    const [key = '', path] = [pin.path[depth], pin.path.slice(0, depth + 1).join('.')];
    const [isNeeded, isLast] = [pin.value !== pin.byDefault, depth === pin.path.length - 1];
    if (isNeeded && own(holder, key) === undefined && key !== '__proto__') {
      holder[key] = isLast ? pin.value : {};
      pinned.add(path);
    }
    const value = own(holder, key);
    if (!isLast && typeof value === 'object' && value !== null) visit(value as JsonObject, pin, depth + 1);
    const isIdle = isLast ? !isNeeded : isObject(value) && Object.keys(value).length === 0;
    if (isIdle && pinned.delete(path)) Reflect.deleteProperty(holder, key);
  };
  for (const pin of pins) visit(body, pin, 0);
  return { body, pinned: pinned.size > 0 ? [...pinned] : undefined };
}
