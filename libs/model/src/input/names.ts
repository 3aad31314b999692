import { quote } from '@metaledger/json';
import { Refusal } from '../findings/refusal';
import { LIMITS } from '../limits';

const NAME = /^[a-z_][a-z0-9_]*(\.[a-z0-9_]+)*$/;
const ORGANIZATION = /^[A-Za-z0-9][\w.:@-]{0,127}$/;

export const isItemName = (name: string): boolean => name.length <= LIMITS.nameLength && NAME.test(name);

export function assertItemName(name: string): void {
  if (isItemName(name)) return;
  const rule = `lower snake case, optionally in segments joined by dots, ${LIMITS.nameLength} characters at most`;
  throw new Refusal('INVALID_REQUEST', `${quote(name)} is not a valid name. A name is ${rule}.`);
}

export const isOrganizationId = (id: string): boolean => ORGANIZATION.test(id);

export function assertOrganizationId(id: string): void {
  if (isOrganizationId(id)) return;
  const rule = 'up to 128 letters, digits and _ . : @ -, starting with a letter or digit';
  throw new Refusal('INVALID_REQUEST', `${quote(id)} is not a valid organization id. Use ${rule}.`);
}

export const isChangeName = (name: string): boolean => /^[A-Za-z0-9][\w.-]{0,127}$/.test(name);

export function assertChangeName(name: string): void {
  if (isChangeName(name)) return;
  const rule = 'up to 128 letters, digits and _ . -, starting with a letter or digit';
  throw new Refusal('INVALID_REQUEST', `${quote(name)} is not a valid name for a change. Use ${rule}.`);
}
