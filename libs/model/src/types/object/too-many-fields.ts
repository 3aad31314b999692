import { isObject, type JsonObject, quote } from '@metaledger/json';
import { valueKindOf } from '../../fields/field-values';
import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import { sourceOf } from '../../fields/tenancy';
import type { FlawDetail } from '../../findings/finding';
import { LIMITS } from '../../limits';
import type { Reference, Resolve } from '../../references/reference';
import { type DatasourceBody, isManaged } from '../datasource/datasource-shape';

const RULE = { rule: 'too-many-fields', path: 'fields' };

/** Each field of a managed object is a column, and a table has only so many. */
export function tooManyFields(object: ObjectBody): Reference[] {
  if (!isObject(object.fields) || Object.keys(object.fields).length <= LIMITS.storedFields) return [];
  const check = (datasource: DatasourceBody): FlawDetail | undefined => excess(object, datasource);
  return [{ ...RULE, target: { type: 'datasource', name: datasourceOf(object) }, check }];
}

/** The same for the object that a stored extension adds to. */
export function tooManyFieldsWith({ extend: name }: JsonObject): Reference[] {
  const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined =>
    excess(object, resolve('datasource', datasourceOf(object)));
  return typeof name === 'string' ? [{ ...RULE, target: { type: 'object', name }, check }] : [];
}

/** Formulas, summaries and an organization's fields take no column. */
function excess(object: ObjectBody, datasource: JsonObject | undefined): FlawDetail | undefined {
  if (Object.keys(object.fields).length <= LIMITS.storedFields) return undefined;
  const count = Object.entries(object.fields).filter(
    ([name, field]) => valueKindOf(field) !== 'computed' && sourceOf(object, name)?.organizationId === undefined,
  ).length;
  if (count <= LIMITS.storedFields || object.external || !datasource || !isManaged(datasource)) return undefined;
  const message = `Object ${quote(object.name)} has ${count} stored fields, more than the limit of ${LIMITS.storedFields}.`;
  return { message, hint: 'Move some to another object, or into a json field.' };
}
