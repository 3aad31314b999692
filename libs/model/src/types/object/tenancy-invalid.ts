import { isObject, quote } from '@metaledger/json';
import type { ObjectBody } from '../../fields/object-shape';
import { OWNER } from '../../fields/tenancy';
import type { Flaw } from '../../findings/finding';

const KEYS = ['enabled', 'tenantField', 'organizationField'];
const WRITE = 'Write "tenancy": {"enabled": true} to divide the records by organization, or false to share them.';

/** A `tenancy` that says anything but what this service does would promise a wall that is not there. */
export function tenancyInvalid({ tenancy }: ObjectBody): Flaw[] {
  if (tenancy === undefined) return [];
  if (!isObject(tenancy)) return [invalid('tenancy', '"tenancy" must be an object.')];
  const unknown = Object.keys(tenancy).filter((key) => !KEYS.includes(key) && !key.startsWith('x-'));
  if (unknown.length > 0)
    return unknown.map((key) => invalid(`tenancy.${key}`, `${quote(key)} is not a key of "tenancy".`));
  if (typeof tenancy.enabled !== 'boolean') return [invalid('tenancy.enabled', '"enabled" must be true or false.')];
  if (!tenancy.enabled || (tenancy.tenantField ?? OWNER) === OWNER) return [];
  const hint = `Leave it out. For an external table, map its column to "${OWNER}" in "external.columnMap".`;
  return [invalid('tenancy.tenantField', `Records are divided by "${OWNER}", and by no other field.`, hint)];
}

function invalid(path: string, message: string, hint = WRITE): Flaw {
  return { rule: 'tenancy-invalid', path, message, hint, stopsDeployment: true };
}
