import type { CompletionSource } from '@codemirror/autocomplete';
import { getLocation, type Segment } from 'jsonc-parser';
import type { JsonSchema } from '../api/replies';

const alternatives = (schema: JsonSchema): JsonSchema[] => schema.anyOf?.flatMap(alternatives) ?? [schema];

function schemasAt(schema: JsonSchema, [step, ...rest]: Segment[]): JsonSchema[] {
  if (step === undefined) return alternatives(schema);
  return alternatives(schema).flatMap(({ items, properties, additionalProperties }) => {
    const next = typeof step === 'number' ? items : (properties?.[step] ?? additionalProperties);
    return typeof next === 'object' ? schemasAt(next, rest) : [];
  });
}

/** Inside a string, offers the keys or the values that the type's schema knows at that place. */
export function completeFrom(schema: JsonSchema): CompletionSource {
  return (context) => {
    const typed = context.matchBefore(/"\w*/);
    if (!typed) return null;
    const { path, isAtPropertyKey, previousNode } = getLocation(context.state.doc.toString(), context.pos);
    if (previousNode?.offset !== typed.from) return null;
    const labels = isAtPropertyKey
      ? schemasAt(schema, path.slice(0, -1)).flatMap(({ properties = {} }) => Object.keys(properties))
      : schemasAt(schema, path).flatMap((found) => found.enum?.filter((value) => typeof value === 'string') ?? []);
    return { from: typed.from + 1, options: [...new Set(labels)].map((label) => ({ label })), validFor: /^\w*$/ };
  };
}
