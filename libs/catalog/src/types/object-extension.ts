import type { z } from 'zod';
import { isObject, type JsonObject, own, sameJson } from '../json/json';
import { objectName } from '../references/names';
import { keys } from '../references/reader';
import type { MetadataType } from '../schema/metadata-type';
import { identifier, itemShape, maybe } from '../schema/shapes';
import { extensibleKeys, fieldMap, type ObjectBody } from './object/object-shape';

const extensionSchema = itemShape({
  name: maybe.string,
  extend: identifier,
  fields: fieldMap.optional(),
  ...extensibleKeys,
  priority: maybe.number,
});

export type ExtensionBody = z.infer<typeof extensionSchema>;

export const extensionType: MetadataType<ExtensionBody> = {
  name: 'object_extension',
  schema: extensionSchema,
  codeOnly: true,
  // What its fields and rules name is judged on the object that it extends.
  references: keys({ extend: objectName }),
};

const REPLACED = ['label', 'pluralLabel', 'description'] as const;
const APPENDED = ['validations', 'indexes'] as const;

/** What several extensions of one object add up to, in ascending priority. */
export function combineExtensions(extensions: readonly ExtensionBody[]): Partial<ObjectBody> {
  return extensions
    .toSorted((left, right) => (left.priority ?? 200) - (right.priority ?? 200))
    .reduce<Partial<ObjectBody>>(extend, {});
}

export function extend(base: Partial<ObjectBody>, addition: Partial<ObjectBody>): Partial<ObjectBody> {
  const merged: Partial<ObjectBody> = { ...base, fields: { ...base.fields, ...addition.fields } };
  for (const key of REPLACED) if (addition[key] !== undefined) merged[key] = addition[key];
  if (addition.validations?.length) merged.validations = [...(base.validations ?? []), ...addition.validations];
  if (addition.indexes?.length) merged.indexes = [...(base.indexes ?? []), ...addition.indexes];
  return merged;
}

/** Takes out of `sent` whatever the extensions put into a read of `base`, and puts back what they hid. */
export function unextend(sent: JsonObject, base: Partial<ObjectBody>, addition: Partial<ObjectBody>): JsonObject {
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
      sameJson(field, own(addition.fields, name)) ? [name, own(base.fields, name)] : [name, field],
    );
    body.set('fields', Object.fromEntries(fields.filter(([, field]) => field !== undefined)));
  }
  return Object.fromEntries(body);
}
