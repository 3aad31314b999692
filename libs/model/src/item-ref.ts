import { quote } from '@metaledger/json';

/** An item's identity. With no organization it belongs to the environment. */
export interface ItemRef {
  readonly type: string;
  readonly name: string;
  readonly organizationId?: string;
}

export const itemRef = (type: string, name: string, organizationId?: string): ItemRef =>
  organizationId === undefined ? { type, name } : { type, name, organizationId };

export const refOf = ({ type, name, organizationId }: ItemRef): ItemRef => itemRef(type, name, organizationId);

/** The environment's item of the same name. */
export const sharedRef = ({ type, name }: ItemRef): ItemRef => ({ type, name });

export const EXTENSION = 'object_extension';

/** The same in every organization. */
export const nameKey = ({ type, name }: ItemRef): string => `${type}/${name}`;

export const itemKey = (ref: ItemRef): string =>
  ref.organizationId === undefined ? nameKey(ref) : `${nameKey(ref)}/${ref.organizationId}`;

export function parseItemKey(key: string): ItemRef {
  const [type = '', name = '', organizationId] = key.split('/');
  return itemRef(type, name, organizationId);
}

export const describeItem = ({ type, name, organizationId }: ItemRef): string =>
  `${type} ${quote(name)}${organizationId === undefined ? '' : ` of organization ${quote(organizationId)}`}`;
