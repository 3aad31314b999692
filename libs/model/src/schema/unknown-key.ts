import { z } from 'zod';
import { dotted, editDistance, isObject, type JsonObject, own, quote } from '@metaledger/json';
import type { Flaw } from '../findings/finding';
import { untypedKeysOf } from '../schema/shapes';

/** zod's own `instanceof` is too slow for every value of a body. */
const isA = <Kind extends z.ZodType>(shape: z.core.$ZodType, type: Kind['def']['type']): shape is Kind =>
  (shape as z.ZodType).type === type;

/** Reports the keys that a closed shape does not know: an error for a near miss, else a warning. */
export function unknownKeys(schema: z.core.$ZodType, body: unknown): Flaw[] {
  const found: Flaw[] = [];
  const visit = (shape: z.core.$ZodType, value: unknown, path: string): void => {
    if (typeof value !== 'object' || value === null) return;
    if (isA<z.ZodObject>(shape, 'object')) {
      if (isObject(value)) visitKeys(shape, value, path);
    } else if (isA<z.ZodOptional>(shape, 'optional') || isA<z.ZodLazy>(shape, 'lazy'))
      visit(shape.unwrap(), value, path);
    // The members of our unions differ in their JSON kind, so at most one of them looks at the value.
    else if (isA<z.ZodUnion>(shape, 'union')) for (const option of shape.options) visit(option, value, path);
    else if (Array.isArray(value)) {
      if (isA<z.ZodArray>(shape, 'array')) value.forEach((child, at) => visit(shape.element, child, dotted(path, at)));
    } else if (isA<z.ZodRecord>(shape, 'record')) {
      // zod passes over this key without a look at its value.
      if (Object.hasOwn(value, '__proto__') && !isLeaf(shape.valueType)) found.push(reservedName(path));
      for (const [key, child] of Object.entries(value)) visit(shape.valueType, child, dotted(path, key));
    }
  };
  const visitKeys = (shape: z.ZodObject, value: JsonObject, path: string): void => {
    const untyped = untypedKeysOf(shape);
    const known: Record<string, z.core.$ZodType> = shape.shape;
    for (const key in value) {
      const typed = own(known, key);
      if (typed && typeof value[key] === 'object') visit(typed, value[key], dotted(path, key));
      else if (!typed && untyped && !untyped.includes(key) && !key.startsWith('x-') && key !== '$schema') {
        const absent = [...untyped, ...Object.keys(known)].filter((other) => !Object.hasOwn(value, other));
        found.push(report(key, path, absent));
      }
    }
  };
  visit(schema, body, '');
  return found;
}

const isLeaf = (schema: z.core.$ZodType): boolean =>
  isA<z.ZodString>(schema, 'string') || isA<z.ZodUnknown>(schema, 'unknown');

function reservedName(parent: string): Flaw {
  const message = '"__proto__" cannot be a name.';
  return { rule: 'shape', path: dotted(parent, '__proto__'), message, hint: 'Choose another.' };
}

const plain = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '');

function report(key: string, parent: string, absent: string[]): Flaw {
  const path = dotted(parent, key);
  const meant =
    absent.find((known) => plain(known) === plain(key)) ??
    absent.find((known) => known.length >= 6 && editDistance(key.toLowerCase(), known.toLowerCase(), 1) <= 1);
  if (meant !== undefined) {
    const message = `${quote(key)} looks like a misspelling of "${meant}", and ignoring it would change the meaning.`;
    return { rule: 'key-misspelt', path, message, hint: `Rename it to "${meant}".`, target: dotted(parent, meant) };
  }
  const hint = 'It is kept as written. Start it with "x-" to mark it as your own.';
  const [message, misspelling] = [`${quote(key)} is not a known key.`, { name: key, among: () => absent }];
  return { rule: 'key-unknown', severity: 'warning', path, message, hint, misspelling };
}
