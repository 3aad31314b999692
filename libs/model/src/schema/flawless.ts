import { z } from 'zod';
import { isObject } from '@metaledger/json';
import { refinementOf, text, untypedKeysOf } from './shapes';

type Test = (value: unknown) => boolean;

const tests = new WeakMap<z.core.$ZodType, Test>();

/**
 * True only for a JSON value that fits the schema and has no unknown key. False means that it needs a full check.
 * A field uses about three of its thirty keys, and zod would try them all and build a copy. This looks at those that
 * are there, which is several times quicker.
 */
export function isFlawless(schema: z.core.$ZodType, value: unknown): boolean {
  return testFor(schema)(value);
}

function testFor(schema: z.core.$ZodType): Test {
  const test = tests.get(schema) ?? newTest(schema);
  tests.set(schema, test);
  return test;
}

function newTest(schema: z.core.$ZodType): Test {
  if (schema instanceof z.ZodObject) return objectTest(schema);
  const isUnchecked = !schema._zod.def.checks?.length;
  if (isUnchecked) {
    if (schema instanceof z.ZodString) return (value) => typeof value === 'string';
    if (schema instanceof z.ZodUnknown) return () => true;
    if (schema instanceof z.ZodEnum) return oneOf(new Set(schema.options));
    if (schema === text) return (value) => typeof value === 'string';
    if (schema instanceof z.ZodOptional) return testFor(schema.unwrap());
    if (schema instanceof z.ZodArray) return listOf(testFor(schema.element));
    if (schema instanceof z.ZodRecord && schema.keyType instanceof z.ZodString)
      return mapOf(testFor(schema.keyType), testFor(schema.valueType));
  }
  // zod knows nothing of unknown keys, so it is asked only about plain values.
  let compiled: z.ZodType | undefined;
  return (value) => typeof value !== 'object' && z.validate((compiled ??= z.compile(schema as z.ZodType)), value);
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
    for (const key in value) if (key === '__proto__' || !keyFits(key) || !fits(value[key])) return false;
    return true;
  };

function objectTest(schema: z.ZodObject): Test {
  const [refine, untyped] = [refinementOf(schema), untypedKeysOf(schema)];
  // A host's shape may have defaults or transforms, which its refinements expect to have run.
  if (!refine) return () => false;
  const declared = new Map(Object.entries<z.core.$ZodType>(schema.shape));
  const required = [...declared].filter(([, child]) => !(child instanceof z.ZodOptional)).map(([key]) => key);
  const known = new Map<string, Test>(untyped?.map((key) => [key, () => true]));
  for (const [key, child] of declared) known.set(key, testFor(child));
  return (value) => {
    if (!isObject(value)) return false;
    for (const key in value) if (!(known.get(key)?.(value[key]) ?? !untyped)) return false;
    for (const key of required) if (value[key] === undefined) return false;
    let complaints = 0;
    refine(value, () => complaints++);
    return complaints === 0;
  };
}
