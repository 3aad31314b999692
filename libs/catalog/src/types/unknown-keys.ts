import { z } from 'zod';
import type { Flaw } from '../finding';
import { quote } from '../item-ref';
import { dotted, isObject, type JsonObject } from '../json/json';
import { editDistance } from '../nearest';
import { untypedKeysOf } from './shapes';

/** Looks through a value. `path` is a stack, joined only when there is something to report. */
type Walker = (value: unknown, path: (string | number)[], found: Flaw[]) => void;

const walkers = new WeakMap<z.core.$ZodType, Walker | undefined>();

/** Reports the keys that a closed shape does not know: an error for a near miss, else a warning. */
export function unknownKeys(schema: z.core.$ZodType, body: unknown): Flaw[] {
  const found: Flaw[] = [];
  walkerFor(schema)?.(body, [], found);
  return found;
}

function walkerFor(schema: z.core.$ZodType): Walker | undefined {
  if (!walkers.has(schema)) {
    // A recursive shape meets itself while it is being compiled.
    walkers.set(schema, (value, path, found) => walkers.get(schema)?.(value, path, found));
    walkers.set(schema, compile(schema));
  }
  return walkers.get(schema);
}

function compile(schema: z.core.$ZodType): Walker | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodLazy) return walkerFor(schema.unwrap());
  if (schema instanceof z.ZodArray) return eachChild(walkerFor(schema.element), Array.isArray);
  if (schema instanceof z.ZodRecord) return eachChild(walkerFor(schema.valueType), isObject);
  if (schema instanceof z.ZodObject) return objectWalker(schema);
  if (!(schema instanceof z.ZodUnion)) return undefined;
  // The members of our unions differ in their JSON kind, so at most one of these walkers acts.
  const members = schema.options.flatMap((option) => walkerFor(option) ?? []);
  if (members.length === 0) return undefined;
  return (value, path, found) => {
    for (const walk of members) walk(value, path, found);
  };
}

function eachChild(walk: Walker | undefined, applies: (value: unknown) => boolean): Walker | undefined {
  if (!walk) return undefined;
  return (value, path, found) => {
    if (!applies(value)) return;
    // zod passes over this key without a look at its value.
    if (Object.hasOwn(value as object, '__proto__')) {
      found.push({
        rule: 'shape',
        path: dotted(path.join('.'), '__proto__'),
        message: '"__proto__" cannot be a name.',
        hint: 'Choose another.',
      });
    }
    for (const key in value as object) descend(walk, (value as JsonObject)[key], key, path, found);
  };
}

function descend(walk: Walker, child: unknown, key: string, path: (string | number)[], found: Flaw[]): void {
  path.push(key);
  walk(child, path, found);
  path.pop();
}

function objectWalker(schema: z.ZodObject): Walker {
  const untyped = untypedKeysOf(schema);
  const known = new Map<string, Walker | undefined>(untyped?.map((key) => [key, undefined]));
  for (const [key, child] of Object.entries<z.core.$ZodType>(schema.shape)) known.set(key, walkerFor(child));
  return (value, path, found) => {
    if (!isObject(value)) return;
    for (const key in value) {
      const walk = known.get(key);
      if (walk) descend(walk, value[key], key, path, found);
      else if (untyped && !known.has(key) && !key.startsWith('x-') && key !== '$schema') {
        const absent = [...known.keys()].filter((candidate) => !Object.hasOwn(value, candidate));
        found.push(report(key, path.join('.'), absent));
      }
    }
  };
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
  return { rule: 'key-unknown', severity: 'warning', path, message: `${quote(key)} is not a known key.`, hint };
}
