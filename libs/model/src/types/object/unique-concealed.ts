import { isObject, type JsonObject, own, quote } from '@metaledger/json';
import { fieldsWhere } from '../../fields/field';
import { isConcealed } from '../../fields/field-paths';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw, FlawDetail } from '../../findings/finding';
import type { Reference } from '../../references/reference';

/** Each password and secret is stored with a salt of its own, so no two can be compared. */

const RULE = 'unique-concealed';

export function uniqueConcealed(object: ObjectBody): Flaw[] {
  const ofFields = fieldsWhere(object.fields, (field) => Boolean(field.unique) && isConcealed(field)).map(([name]) => ({
    path: `fields.${name}.unique`,
    ...detailOf(name),
  }));
  const ofIndexes = (object.indexes ?? []).flatMap(({ fields, unique }, at) => {
    const detail = unique ? concealedAmong(fields, object) : undefined;
    return detail ? { path: `indexes.${at}.unique`, ...detail } : [];
  });
  return [...ofFields, ...ofIndexes].map((flaw) => ({ rule: RULE, ...flaw, stopsDeployment: true }));
}

/** The same for a stored extension's index on fields that it does not add itself. */
export function uniqueConcealedWith({ extend: name, indexes, fields: added }: JsonObject): Reference[] {
  if (typeof name !== 'string' || !Array.isArray(indexes)) return [];
  return indexes.flatMap((index: unknown, at) => {
    if (!isObject(index) || !index.unique || !Array.isArray(index.fields)) return [];
    const others = index.fields.map(String).filter((field) => !isObject(added) || !own(added, field));
    const check = (object: ObjectBody): FlawDetail | undefined => concealedAmong(others, object);
    return { rule: RULE, path: `indexes.${at}.unique`, target: { type: 'object', name }, check };
  });
}

function concealedAmong(names: readonly string[], { fields }: ObjectBody): FlawDetail | undefined {
  const name = names.find((one) => isConcealed(own(fields, one) ?? { type: 'text' }));
  return name === undefined ? undefined : detailOf(name);
}

const detailOf = (name: string): FlawDetail => ({
  target: name,
  message: `The values of ${quote(name)} are stored so that they cannot be compared, so they cannot be kept unique.`,
  hint: 'Leave "unique" out, or put it on a text field that holds a fingerprint.',
});
