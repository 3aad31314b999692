import { LIMITS } from './json/limits';
import { Refusal } from './refusal';

/** An item's identity. With no organization it belongs to the environment. */
export interface ItemRef {
  readonly type: string;
  readonly name: string;
  readonly organizationId?: string;
}

const NAME = /^[a-z_][a-z0-9_]*(\.[a-z0-9_]+)*$/;
const ORGANIZATION = /^[A-Za-z0-9][\w.:@-]{0,127}$/;

export const itemRef = (type: string, name: string, organizationId?: string): ItemRef =>
  organizationId === undefined ? { type, name } : { type, name, organizationId };

export const refOf = ({ type, name, organizationId }: ItemRef): ItemRef => itemRef(type, name, organizationId);

/** The same in every organization. */
export const nameKey = ({ type, name }: ItemRef): string => `${type}/${name}`;

export const itemKey = (ref: ItemRef): string =>
  ref.organizationId === undefined ? nameKey(ref) : `${nameKey(ref)}/${ref.organizationId}`;

export function parseItemKey(key: string): ItemRef {
  const [type = '', name = '', organizationId] = key.split('/');
  return itemRef(type, name, organizationId);
}

/** Quotes a user's text for a message, cut short so that a message stays a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 140 ? `${text.slice(0, 140)}…` : text);

export const describeItem = ({ type, name, organizationId }: ItemRef): string =>
  `${type} ${quote(name)}${organizationId === undefined ? '' : ` of organization ${quote(organizationId)}`}`;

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
