import { z } from 'zod';
import { isObject, type JsonObject, nameAt, own, sameJson } from '@metaledger/json';
import { type Field, optionSchema } from '../../fields/field';
import { extensibleKeys, fieldMap, type ObjectBody } from '../../fields/object-shape';
import { EXTENSION } from '../../item-ref';
import { fieldName, objectName } from '../../references/names';
import { all, each, itsKey, keys, listed, within } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { identifier, itemShape, maybe } from '../../schema/shapes';
import { defaultOutOfBounds } from './default-out-of-bounds';
import { destructiveChanges } from './destructive-change';
import { labelIgnored } from './label-ignored';
import { schemaKeys } from './object-references';
import { optionsClosed, takesOwnOptions } from './options-closed';
import { ownerField } from './owner-field';
import { tooManyFieldsWith } from './too-many-fields';
import { uniqueConcealed, uniqueConcealedWith } from './unique-concealed';
import { validationInvalid } from './validation-invalid';
import { valuesHidden } from './values-hidden';

const extensionSchema = itemShape({
  name: maybe.string,
  extend: identifier,
  fields: fieldMap.optional(),
  options: z.record(identifier, z.array(optionSchema)).optional(),
  ...extensibleKeys,
  priority: maybe.number,
});

export type ExtensionBody = z.infer<typeof extensionSchema>;

/** What one extension or several add to an object. */
export type Addition = Partial<ObjectBody> & Pick<ExtensionBody, 'options'>;

/** What an extension adds, as if that were all of the object. */
const asObject = ({ extend: name, fields = {}, validations, indexes }: ExtensionBody): ObjectBody => ({
  name,
  fields,
  validations,
  indexes,
});

export const extensionType: MetadataType<ExtensionBody> = {
  name: EXTENSION,
  schema: extensionSchema,
  isSchema: true,
  parts: ['field'],
  impliedName: ({ extend: object }) => object,
  extends: (body) => nameAt(body, 'extend'),
  ordering: ({ fields = {} }) => Object.keys(fields),
  // One in code may replace parts of its object, so it is judged as a part of that.
  references: keys({ extend: objectName }),
  storedReferences: within(
    (value) => ({ object: nameAt(value, 'extend'), isExtension: true, rule: 'object-field-ref-unknown' }),
    all(
      keys({ extend: objectName, options: each(all(itsKey(fieldName), optionsClosed)) }),
      schemaKeys,
      listed(tooManyFieldsWith),
      listed(uniqueConcealedWith),
    ),
  ),
  inspect(extension, stored) {
    const object = asObject(extension);
    // It may come to extend a divided object, so it is held to what that needs.
    const always = [...ownerField({ ...object, tenancy: { enabled: true } }), ...uniqueConcealed(object)];
    if (!stored) return always;
    return [...always, ...labelIgnored(extension), ...defaultOutOfBounds(object), ...validationInvalid(object)];
  },
  losses(before, after) {
    const [was, is] = [asObject(before), asObject(after?.extend === before.extend ? after : { extend: before.extend })];
    return [...destructiveChanges(was, is), ...valuesHidden(was, is)];
  },
};

const REPLACED = ['label', 'pluralLabel', 'description'] as const;
const APPENDED = ['validations', 'indexes'] as const;

export const byPriority = (left: ExtensionBody, right: ExtensionBody): number =>
  (left.priority ?? 200) - (right.priority ?? 200);

/** What several extensions of one object add up to, in ascending priority. */
export function combineExtensions(extensions: readonly ExtensionBody[]): Addition {
  const options = new Map<string, NonNullable<Field['options']>>();
  const sorted = extensions.toSorted(byPriority);
  for (const [name, own] of sorted.flatMap((extension) => Object.entries(extension.options ?? {})))
    options.set(name, [...(options.get(name) ?? []), ...own]);
  return {
    ...sorted.reduce<Partial<ObjectBody>>(extend, {}),
    ...(options.size > 0 && { options: Object.fromEntries(options) }),
  };
}

export function extend(base: Partial<ObjectBody>, addition: Addition): Partial<ObjectBody> {
  const fields = { ...base.fields, ...addition.fields };
  for (const [name, added] of Object.entries(addition.options ?? {})) {
    const field = own(fields, name);
    if (field && takesOwnOptions(field))
      fields[name] = { ...field, options: distinctOptions([...(field.options ?? []), ...added]) };
  }
  const merged: Partial<ObjectBody> = { ...base, fields };
  for (const key of REPLACED) if (addition[key] !== undefined) merged[key] = addition[key];
  if (addition.validations?.length) merged.validations = [...(base.validations ?? []), ...addition.validations];
  if (addition.indexes?.length) merged.indexes = [...(base.indexes ?? []), ...addition.indexes];
  return merged;
}

/** Takes out of `sent` whatever the extensions put into a read of `base`, and puts back what they hid. */
export function unextend(sent: JsonObject, base: Partial<ObjectBody>, addition: Addition): JsonObject {
  const body = new Map(Object.entries(sent));
  const restore = (key: string, value: unknown): void => {
    if (value === undefined) body.delete(key);
    else body.set(key, value);
  };
  for (const key of REPLACED) if (addition[key] !== undefined && sent[key] === addition[key]) restore(key, base[key]);
  for (const key of APPENDED) {
    const list = sent[key];
    if (!Array.isArray(list) || !addition[key]?.length || sameJson(list, base[key])) continue;
    const kept: unknown[] = [...(list as unknown[])];
    for (const added of addition[key]) {
      const at = kept.findLastIndex((entry) => sameJson(entry, added));
      if (at >= 0) kept.splice(at, 1);
    }
    restore(key, kept.length > 0 || base[key] ? kept : undefined);
  }
  if (isObject(sent.fields)) {
    const fields = Object.entries(sent.fields).map(([name, field]): [string, unknown] =>
      sameJson(field, own(addition.fields, name))
        ? [name, own(base.fields, name)]
        : [name, withoutOptions(field, own(addition.options, name), own(base.fields, name))],
    );
    body.set('fields', Object.fromEntries(fields.filter(([, field]) => field !== undefined)));
  }
  return Object.fromEntries(body);
}

/** The object's own option wins over an added one of the same value. */
function distinctOptions(options: NonNullable<Field['options']>): Field['options'] {
  const seen = new Set<string>();
  return options.filter(({ value }) => !seen.has(JSON.stringify(value)) && seen.add(JSON.stringify(value)));
}

function withoutOptions(sent: unknown, added: readonly unknown[] | undefined, base: Field | undefined): unknown {
  if (!added || !isObject(sent) || !Array.isArray(sent.options)) return sent;
  const isIn = (list: readonly unknown[] | undefined, option: unknown): boolean =>
    list?.some((other) => sameJson(other, option)) ?? false;
  return { ...sent, options: sent.options.filter((option) => !isIn(added, option) || isIn(base?.options, option)) };
}
