import { z } from 'zod';
import { isObject, type JsonObject, without } from '@metaledger/json';
import { SHAPED_TYPES, toJsonSchema } from '@metaledger/model';

const COMPONENTS = '#/components/schemas/';

const titleOf = (type: string): string =>
  `${type.replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase())}Body`;

/** A reply that has a form for each built-in type with a shape, and last the one that fits any type. */
export function byItemType(reply: z.ZodObject, withBody: (body: z.ZodType) => z.ZodRawShape): z.ZodType {
  const forms = SHAPED_TYPES.map(({ name }) =>
    reply.extend({
      type: z.literal(name),
      ...withBody(
        z
          .any()
          .meta({ $ref: COMPONENTS + titleOf(name) })
          .nonoptional(),
      ),
    }),
  );
  return z.union([...forms, reply]);
}

/** The named schemas that those forms refer to. A served body has keys of its own, so none is closed at the top. */
export function bodySchemas(): JsonObject {
  const schemas = SHAPED_TYPES.flatMap(({ name, schema }) => {
    const title = titleOf(name);
    const text = JSON.stringify(toJsonSchema(schema)).replaceAll('"#/$defs/', `"${COMPONENTS}${title}`);
    const { $defs = {}, ...root } = JSON.parse(text) as { $defs?: JsonObject };
    const parts = Object.entries($defs).map(([key, part]) => [title + key, part]);
    return [[title, opened(without(root, ['$schema']))], ...parts];
  });
  return Object.fromEntries(schemas) as JsonObject;
}

function opened(schema: JsonObject): JsonObject {
  const { anyOf } = schema;
  return Array.isArray(anyOf)
    ? { ...schema, anyOf: anyOf.filter(isObject).map(opened) }
    : { ...schema, additionalProperties: true };
}
