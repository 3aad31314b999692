import { isObject } from './json';

export type Entries = Map<string, unknown>;

/** In these lists a text is a name, which stands for its entry. Elsewhere, as in `["stage", "=", "won"]`, it is not. */
const LISTS_OF_NAMES = /(^|\.)(columns|fields|\w+Fields)$/;

/** A map's entries by their keys, or a list's by their `id`, `name` or `field`, and options by their `value`. Nothing for a value that can only be replaced whole. */
export function entriesOf(value: unknown, path: string): Entries | undefined {
  if (!Array.isArray(value)) return isObject(value) ? new Map(Object.entries(value)) : undefined;
  const isOptions = /(^|\.)options(\.[^.]+)?$/.test(path);
  const entries: Entries = new Map();
  for (const entry of value as unknown[]) {
    const key = isObject(entry)
      ? (entry.id ?? entry.name ?? entry.field ?? (isOptions ? entry.value : undefined))
      : LISTS_OF_NAMES.test(path) && entry;
    if ((typeof key !== 'string' && typeof key !== 'number') || entries.has(String(key))) return undefined;
    entries.set(String(key), entry);
  }
  return entries;
}
