import { z } from 'zod';
import { isObject } from '../json/json';
import { refinementOf } from './shapes';

type Test = (value: unknown) => boolean;

const tests = new WeakMap<z.core.$ZodType, Test>();

/**
 * True only for a JSON value that fits the schema. zod tries every key that a shape declares and builds a copy, though
 * a field uses about three of its thirty. This looks only at the keys that are there, and asks zod about the rarer kinds.
 */
export const conforms = (schema: z.core.$ZodType, value: unknown): boolean => testFor(schema)(value);

function testFor(schema: z.core.$ZodType): Test {
  const test = tests.get(schema) ?? shortcutFor(schema) ?? ((value) => z.validate(schema, value));
  tests.set(schema, test);
  return test;
}

function shortcutFor(schema: z.core.$ZodType): Test | undefined {
  if (schema instanceof z.ZodObject) return objectTest(schema);
  const [check, ...more] = schema._zod.def.checks ?? [];
  if (schema instanceof z.ZodString && check instanceof z.core.$ZodCheckRegex && more.length === 0) {
    const { pattern } = check._zod.def;
    // With either flag, a pattern remembers where it stopped.
    if (!pattern.global && !pattern.sticky) return (value) => typeof value === 'string' && pattern.test(value);
  }
  if (check) return undefined;
  if (schema instanceof z.ZodString) return (value) => typeof value === 'string';
  if (schema instanceof z.ZodBoolean) return (value) => typeof value === 'boolean';
  if (schema instanceof z.ZodUnknown) return () => true;
  if (schema instanceof z.ZodEnum) return oneOf(new Set(schema.options));
  if (schema instanceof z.ZodOptional) return testFor(schema.unwrap());
  if (schema instanceof z.ZodArray) return listOf(testFor(schema.element));
  if (schema instanceof z.ZodRecord && schema.keyType instanceof z.ZodString)
    return mapOf(testFor(schema.keyType), testFor(schema.valueType));
  if (schema instanceof z.ZodUnion && schema.def.inclusive !== false) return anyOf(schema.options.map(testFor));
  return undefined;
}

const oneOf =
  (allowed: ReadonlySet<unknown>): Test =>
  (value) =>
    allowed.has(value);

const listOf =
  (fits: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(fits);

const mapOf =
  (keyFits: Test, fits: Test): Test =>
  (value) => {
    if (!isObject(value)) return false;
    for (const key in value) if (!keyFits(key) || !fits(value[key])) return false;
    return true;
  };

const anyOf =
  (members: readonly Test[]): Test =>
  (value) => {
    for (const fits of members) if (fits(value)) return true;
    return false;
  };

/** Only for our own shapes. A host's may have defaults or transforms, which its refinements expect to have run. */
function objectTest(schema: z.ZodObject): Test | undefined {
  const refine = refinementOf(schema);
  if (!refine) return undefined;
  const declared = Object.entries<z.core.$ZodType>(schema.shape);
  const children = new Map(declared.map(([key, child]) => [key, testFor(child)]));
  const required = declared.filter(([, child]) => !(child instanceof z.ZodOptional)).map(([key]) => key);
  let complaints = 0;
  const complain = (): void => {
    complaints++;
  };
  return (value) => {
    if (!isObject(value)) return false;
    for (const key in value) if (children.get(key)?.(value[key]) === false) return false;
    for (const key of required) if (value[key] === undefined) return false;
    const before = complaints;
    refine(value, complain);
    return complaints === before;
  };
}
