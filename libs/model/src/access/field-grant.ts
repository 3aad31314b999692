import { own, quote } from '@metaledger/json';
import type { Hop } from '../fields/field-paths';
import type { PermissionBody } from '../types/permission/permission-shape';
import { type Action, ObjectGrant } from './object-grant';

/** Why a field cannot be read, and why it cannot be written. */
export interface FieldLimits {
  hidden?: string;
  readOnly?: string;
}

/** A field is hidden, or read-only, if a set says so and none says otherwise. A set that lists a field lets it be edited only by saying so. */
export function fieldLimits(
  sets: readonly PermissionBody[],
  grant: ObjectGrant,
  { object, name, field }: Hop,
): FieldLimits {
  const votes = sets.flatMap(({ name: set, fields }) => {
    const said = own(fields, `${object.name}.${name}`);
    return said ? { set, readable: said.readable, editable: said.editable === true && said.readable !== false } : [];
  });
  const required = (...actions: Action[]): string | undefined => {
    const lacking = actions.map((action) => grant.lacking(field?.requiredPermissions, action)).find(Boolean);
    return lacking && `it needs the system permission ${quote(lacking)}`;
  };
  const isShown = votes.some(({ readable, editable }) => readable ?? editable);
  const hider = isShown ? undefined : votes.find(({ readable }) => readable === false);
  const locker = votes.some(({ editable }) => editable) ? undefined : votes[0];
  // Every reply and every lookup has the id.
  const hidden = name === 'id' ? undefined : (required('read') ?? (hider && `the set ${quote(hider.set)} hides it`));
  return {
    hidden,
    readOnly: hidden ?? required('create', 'edit') ?? (locker && `the set ${quote(locker.set)} makes it read-only`),
  };
}
