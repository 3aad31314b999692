import type { CompletionSource } from '@codemirror/autocomplete';
import { getLocation, parse, type Segment } from 'jsonc-parser';
import type { Json, JsonSchema } from '../api/replies';
import type { At } from './text-edits';
import { objectIn } from '../format';
import type { Option } from '../state/names';

const alternatives = (schema: JsonSchema): JsonSchema[] => schema.anyOf?.flatMap(alternatives) ?? [schema];

function schemasAt(schema: JsonSchema, [step, ...rest]: Segment[]): JsonSchema[] {
  if (step === undefined) return alternatives(schema);
  return alternatives(schema).flatMap(({ items, properties, additionalProperties }) => {
    const next = typeof step === 'number' ? items : (properties?.[step] ?? additionalProperties);
    return typeof next === 'object' ? schemasAt(next, rest) : [];
  });
}

/** The names from the catalog that could stand at a place, each with its label. */
export type NameSource = (at: At, body: Json) => Promise<Option[]>;

/** Inside a string, offers the keys or the values that the type's schema knows at that place, and what it could name. */
export function completeFrom(schema: JsonSchema, namesAt: NameSource | undefined): CompletionSource {
  return async (context) => {
    const typed = context.matchBefore(/"[\w.]*/);
    if (!typed) return null;
    const text = context.state.doc.toString();
    const { path, isAtPropertyKey, previousNode } = getLocation(text, context.pos);
    if (previousNode?.offset !== typed.from) return null;
    const labels = isAtPropertyKey
      ? schemasAt(schema, path.slice(0, -1)).flatMap(({ properties = {} }) => Object.keys(properties))
      : schemasAt(schema, path).flatMap((found) => found.enum?.filter((value) => typeof value === 'string') ?? []);
    const isName = !isAtPropertyKey || path.at(-2) === 'objects';
    const names = (isName && (await namesAt?.(path, objectIn(parse(text))))) || [];
    const options = [...new Set([...labels, ...names.map(([name]) => name)])].map((label) => ({ label }));
    return { from: typed.from + 1, options, validFor: /^[\w.]*$/ };
  };
}
