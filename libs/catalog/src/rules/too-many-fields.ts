import type { FlawDetail } from '../finding';
import { quote } from '../item-ref';
import { isObject } from '../json/json';
import { LIMITS } from '../limits';
import type { Reference } from '../references/reference';
import { type DatasourceBody, isManaged } from '../types/datasource/datasource-shape';
import { valueKindOf } from '../types/object/field-values';
import { datasourceOf, type ObjectBody } from '../types/object/object-shape';

/** Each field of a managed object is a column, and a table has only so many. Formulas and summaries take none. */
export function tooManyFields(object: ObjectBody): Reference[] {
  if (!isObject(object.fields) || Object.keys(object.fields).length <= LIMITS.storedFields) return [];
  const count = Object.values(object.fields).filter((field) => valueKindOf(field) !== 'computed').length;
  if (count <= LIMITS.storedFields || object.external) return [];
  const check = (datasource: DatasourceBody): FlawDetail | undefined => {
    const message = `Object ${quote(object.name)} has ${count} stored fields, more than the limit of ${LIMITS.storedFields}.`;
    return isManaged(datasource) ? { message, hint: 'Move some to another object, or into a json field.' } : undefined;
  };
  return [
    { rule: 'too-many-fields', path: 'fields', target: { type: 'datasource', name: datasourceOf(object) }, check },
  ];
}
