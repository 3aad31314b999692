import type { ItemRef, Json, JsonSchema } from '../api/replies';
import { words } from '../format';

function blank({ type, enum: choices }: JsonSchema = {}): unknown {
  if (choices) return choices[0];
  return type === 'array' ? [] : type === 'object' ? {} : '';
}

/** A new item's first text: its name, a label, and a blank for each key that its schema requires. */
export function templateFor({ type, name }: ItemRef, { required = [], properties = {} }: JsonSchema = {}): Json {
  // An extension is named after its object, and has no label of its own.
  if (type === 'object_extension') return { name, extend: name, fields: {} };
  if (type === 'view') return { name, object: name.split('.')[0], viewKind: 'list', config: { columns: [] } };
  const blanks = required
    .filter((key) => key !== 'name' && key !== 'label')
    .map((key): [string, unknown] => [key, blank(properties[key])]);
  return { name, ...('label' in properties && { label: words(name) }), ...Object.fromEntries(blanks) };
}
