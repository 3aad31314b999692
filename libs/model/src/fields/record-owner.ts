import type { Field } from './field';
import { fieldOf } from './field-paths';
import { valueKindOf } from './field-values';
import type { ObjectBody } from './object-shape';

/** The field that says which user a record belongs to. */
export const OWNING_USER = 'owner_id';

/** Whether a new record's `owner_id` is its creator. An object may use that name for something else. */
export function isOwnedByCreator(name: string, field: Field): boolean {
  const namesUser = ['text', 'user'].includes(field.type) || field.reference === 'sys_user';
  return (
    name === OWNING_USER && namesUser && valueKindOf(field) === 'text' && (field.reference ?? 'sys_user') === 'sys_user'
  );
}

/** Where `owner_id` means something else, a record is its creator's. */
export const owningFieldOf = (object: ObjectBody): string =>
  isOwnedByCreator(OWNING_USER, fieldOf(object, OWNING_USER) as Field) ? OWNING_USER : 'created_by';
