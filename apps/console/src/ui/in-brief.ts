import { clipped, isJson, labelOf } from '../format';

const NAMING_KEYS = ['name', 'field', 'id', 'value', 'label', 'type'];

/** An entry of a list is shown by its name, if it has one. */
function entryName(entry: unknown): string {
  const name = isJson(entry)
    ? NAMING_KEYS.map((key) => entry[key])
        .map(labelOf)
        .find(Boolean)
    : undefined;
  return name ?? spelt(entry);
}

function spelt(value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? value.map(entryName).join(', ') : '[]';
  if (!isJson(value)) return typeof value === 'string' ? value : JSON.stringify(value);
  const pairs = Object.entries(value).map(
    ([key, inner]) => `${key}: ${isJson(inner) ? `(${spelt(inner)})` : spelt(inner)}`,
  );
  return pairs.join('; ') || '{}';
}

/** Any value as a short phrase. The source tab shows all of it. */
export const inBrief = (value: unknown, length = 200): string =>
  value === undefined ? '' : clipped(spelt(value), length);
