import { didYouMean, quote, words } from '@metaledger/json';
import type { Field } from '../fields/field';
import { fieldOf, SYSTEM_FIELDS } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { NotQueryable } from './setting';

const STAMP_NAMES = words('created_at created_by updated_at updated_by');

export function fieldNamed(object: ObjectBody, name: string): Field {
  // The service fills these in, whatever a managed object declares under their names.
  const isStamp = object.external === undefined && (name === 'id' || STAMP_NAMES.includes(name));
  const field = fieldOf(isStamp ? { ...object, fields: {} } : object, name);
  if (field) return field;
  const meant = didYouMean(name, [...Object.keys(object.fields), ...SYSTEM_FIELDS]);
  throw new NotQueryable(`${quote(object.name)} has no field ${quote(name)}.${meant}`, name);
}
