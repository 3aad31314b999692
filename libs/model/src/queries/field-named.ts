import { didYouMean, quote } from '@metaledger/json';
import type { Field } from '../fields/field';
import { fieldOf, SYSTEM_FIELDS } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { STAMPS } from '../fields/stamps';
import { NotQueryable } from './setting';

export function fieldNamed(object: ObjectBody, name: string): Field {
  // The service fills these in, whatever a managed object declares under their names.
  const isStamp = object.external === undefined && Object.hasOwn(STAMPS, name);
  const field = fieldOf(isStamp ? { ...object, fields: {} } : object, name);
  if (field) return field;
  const meant = didYouMean(name, [...Object.keys(object.fields), ...SYSTEM_FIELDS]);
  throw new NotQueryable(`${quote(object.name)} has no field ${quote(name)}.${meant}`, name);
}
