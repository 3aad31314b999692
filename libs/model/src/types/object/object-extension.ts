import type { z } from 'zod';
import { isObject, type JsonObject, nameAt, own, sameJson } from '@metaledger/json';
import { extensibleKeys, fieldMap, type ObjectBody } from '../../fields/object-shape';
import { EXTENSION } from '../../item-ref';
import { objectName } from '../../references/names';
import { all, keys, listed, within } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { identifier, itemShape, maybe } from '../../schema/shapes';
import { defaultOutOfBounds } from './default-out-of-bounds';
import { destructiveChanges } from './destructive-change';
import { labelIgnored } from './label-ignored';
import { schemaKeys } from './object-references';
import { ownerField } from './owner-field';
import { tooManyFieldsWith } from './too-many-fields';
import { uniqueConcealed, uniqueConcealedWith } from './unique-concealed';
import { validationInvalid } from './validation-invalid';
import { valuesHidden } from './values-hidden';

const extensionSchema = itemShape({
  name: maybe.string,
  extend: identifier,
  fields: fieldMap.optional(),
  ...extensibleKeys,
  priority: maybe.number,
});

export type ExtensionBody = z.infer<typeof extensionSchema>;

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
    all(keys({ extend: objectName }), schemaKeys, listed(tooManyFieldsWith), listed(uniqueConcealedWith)),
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
export function combineExtensions(extensions: readonly ExtensionBody[]): Partial<ObjectBody> {
  return extensions.toSorted(byPriority).reduce<Partial<ObjectBody>>(extend, {});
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
