import { z } from 'zod';
import { words } from '@metaledger/json';

const closedShapes = new WeakMap<z.core.$ZodType, readonly string[]>();

/**
 * An object whose keys are all known: the typed ones, and `untyped`, whose values may be anything.
 * Any other key is kept, and reported by `unknownKeys`.
 */
export function closed<Shape extends z.ZodRawShape>(
  shape: Shape,
  untyped = '',
  refine?: Refinement<Shape>,
): Loose<Shape> {
  const schema = open(shape, refine);
  closedShapes.set(schema, words(untyped));
  return schema;
}

/** An object in which unknown keys pass in silence. Bodies are kept as written, so a shape has no defaults or transforms. */
export function open<Shape extends z.ZodRawShape>(shape: Shape, refine?: Refinement<Shape>): Loose<Shape> {
  return refine ? refined(z.looseObject(shape), refine) : z.looseObject(shape);
}

const refined = <Shape extends z.ZodRawShape>(schema: Loose<Shape>, refine: Refinement<Shape>): Loose<Shape> =>
  schema.superRefine((value, context) => {
    refine(value, (path, message) => {
      context.addIssue({ code: 'custom', path: path.split('.'), message });
    });
  });

/** The top level of an item. */
export const itemShape = <Shape extends z.ZodRawShape>(
  shape: Shape,
  untyped = '',
  refine?: Refinement<Shape>,
): Loose<Shape> => closed({ ...shape, renamedFrom: maybe.string }, `${untyped} protection description`, refine);

export const untypedKeysOf = (schema: z.core.$ZodType): readonly string[] | undefined => closedShapes.get(schema);

export type Loose<Shape extends z.ZodRawShape> = z.ZodObject<Shape, z.core.$loose>;
export type Complain = (path: string, message: string) => void;
type Refinement<Shape extends z.ZodRawShape> = (value: z.output<Loose<Shape>>, complain: Complain) => void;

export const snake = z.string().regex(/^[a-z][a-z0-9_]*$/, 'Expected lower snake case, starting with a letter');
export const identifier = z.string().regex(/^[a-z_][a-z0-9_]*$/, 'Expected lower snake case');
export const anyObject = z.record(z.string(), z.unknown());
export const text = z.union([z.string(), z.record(z.string(), z.string())], 'Expected a string or a map of locales');
export const expression = z.union(
  [z.string(), open({ dialect: z.string(), source: z.string().optional() })],
  'Expected a string or {dialect, source}',
);
export const anyValue = z.unknown().refine((value) => value !== undefined, 'Required');

export const maybe = {
  string: z.string().optional(),
  strings: z.array(z.string()).optional(),
  number: z.number().optional(),
  count: z.int().nonnegative().optional(),
  boolean: z.boolean().optional(),
  text: text.optional(),
  object: anyObject.optional(),
  array: z.array(z.unknown()).optional(),
  expression: expression.optional(),
  oneOf: <const Values extends readonly [string, ...string[]]>(
    ...values: Values
  ): z.ZodOptional<z.ZodEnum<z.core.util.ToEnum<Values[number]>>> => z.enum(values).optional(),
};

export function complainOfRepeats(names: readonly string[], pathOf: (at: number) => string, complain: Complain): void {
  const seen = new Set<string>();
  names.forEach((name, at) => {
    if (seen.has(name)) complain(pathOf(at), `"${name}" is declared twice`);
    seen.add(name);
  });
}

export function toJsonSchema(schema: z.ZodType): Record<string, unknown> {
  return z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      for (const key of untypedKeysOf(zodSchema) ?? []) (jsonSchema.properties ??= {})[key] ??= {};
    },
  });
}
