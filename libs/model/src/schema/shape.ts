import { z } from 'zod';
import { isObject, own } from '@metaledger/json';
import type { Flaw } from '../findings/finding';
import { unknownKeys } from './unknown-key';

const compiled = new WeakMap<z.ZodType, z.ZodType>();

/** The flaws of a body against its schema, and the keys that the schema does not know. */
export function checkShape(schema: z.ZodType, body: unknown): Flaw[] {
  const keys = unknownKeys(schema, body);
  if (!compiled.has(schema)) compiled.set(schema, z.compile(schema));
  const error = z.validate(compiled.get(schema) ?? schema, body) ? undefined : schema.safeParse(body).error;
  if (!error) return keys;
  // A misspelt key explains why the right one is missing.
  const explained = new Set(keys.map((flaw) => flaw.target));
  const flaws = error.issues.flatMap(sharpen).map((issue) => flawOf(issue, body));
  return [...flaws.filter((flaw) => !explained.has(flaw.path)), ...keys];
}

/** When only one member of a union is of the value's kind, its issues say more than "invalid input". */
function sharpen(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code === 'invalid_key') return [{ ...issue, message: `Invalid key. ${issue.issues[0]?.message ?? ''}` }];
  if (issue.code !== 'invalid_union') return [issue];
  const [only, ...others] = issue.errors.filter((issues) => issues.every(({ path }) => path.length > 0));
  if (!only || others.length > 0) return [issue];
  return only.flatMap((inner) => sharpen({ ...inner, path: [...issue.path, ...inner.path] }));
}

function flawOf(issue: z.core.$ZodIssue, body: unknown): Flaw {
  const value = issue.path.reduce<unknown>(
    (parent, key) =>
      Array.isArray(parent) ? parent[Number(key)] : isObject(parent) ? own(parent, String(key)) : undefined,
    body,
  );
  const absent = value === undefined && issue.code !== 'custom';
  const isEmpty = issue.code === 'too_small' && issue.minimum === 1 && ['string', 'array'].includes(issue.origin);
  const key = `"${String(issue.path.at(-1))}"`;
  const message = absent ? `${key} is required` : isEmpty ? `${key} cannot be empty` : issue.message;
  return {
    rule: 'shape',
    code: issue.code,
    path: issue.path.map(String).join('.'),
    message: `${message}.`,
    hint: 'The JSON Schema of each type is served at /meta.',
    ...(issue.code === 'invalid_value' &&
      typeof value === 'string' && { misspelling: { name: value, among: () => issue.values.map(String) } }),
  };
}
