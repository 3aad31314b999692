import { compareText } from '@metaledger/json';
import {
  byPriority,
  type Definition,
  extend,
  type ExtensionBody,
  fieldOf,
  type FieldSource,
  fieldSourcesOf,
  type ItemRef,
  type ObjectBody,
} from '@metaledger/model';
import type { Code } from './code';

export interface StoredExtension {
  readonly ref: ItemRef;
  readonly definition: Definition;
  readonly body: ExtensionBody;
  readonly packageId?: string;
}

export const inOrder = (left: StoredExtension, right: StoredExtension): number =>
  byPriority(left.body, right.body) || compareText(left.ref.name, right.ref.name);

const merged = new WeakMap<Definition, WeakMap<Definition, { owner?: string; object: Definition }>>();

/** An object with one more stored extension. That only adds, so a field whose name is taken is left out. */
export function withExtension(code: Code, base: Definition, extension: StoredExtension): Definition {
  const known = merged.get(base) ?? new WeakMap<Definition, { owner?: string; object: Definition }>();
  const [last, { name, organizationId }] = [known.get(extension.definition), extension.ref];
  if (last && last.owner === organizationId) return last.object;

  const body = base.body as ObjectBody;
  const taken = Object.keys(extension.body.fields ?? {}).filter((field) => fieldOf(body, field));
  const fields = Object.entries(extension.body.fields ?? {}).filter(([field]) => !taken.includes(field));
  const idle = partsAbout(extension.definition, taken);
  const source: FieldSource = { extension: name, origin: 'runtime', ...(organizationId && { organizationId }) };
  const object = base.withAdditions({
    ...extend(body, {
      fields: Object.fromEntries(fields),
      options: extension.body.options,
      validations: extension.body.validations?.filter((_, at) => !idle.has(`validations.${at}`)),
      indexes: extension.body.indexes?.filter((_, at) => !idle.has(`indexes.${at}`)),
    }),
    _fieldSources: {
      ...sourcesInCode(code, body.name),
      ...fieldSourcesOf(body),
      ...Object.fromEntries(fields.map(([field]) => [field, source])),
    },
  });
  merged.set(base, known.set(extension.definition, { owner: organizationId, object }));
  return object;
}

const sourcesInCode = (code: Code, object: string): Record<string, FieldSource> =>
  Object.fromEntries(
    code
      .extensionsOf(object)
      .flatMap(({ ref, definition }) =>
        Object.keys(definition.body.fields ?? {}).map((field) => [field, { extension: ref.name, origin: 'code' }]),
      ),
  );

/** The field, validation or index in which a path lies, such as `validations.2`. */
export const partAt = (path: string): string => path.split('.', 2).join('.');

/** An extension's validations and indexes that name one of these fields. They rest while the field is shadowed. */
export function partsAbout({ body, references }: Definition, fields: readonly string[]): Set<string> {
  const about = references.filter(
    ({ path, target, need }) =>
      !path.startsWith('fields.') && target.name === body.extend && fields.includes(need?.name.split('.')[0] ?? ''),
  );
  return new Set(about.map(({ path }) => partAt(path)));
}
