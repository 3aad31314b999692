import { isObject, type JsonObject, nameAt, own, valueAt } from '@metaledger/json';
import type { ObjectBody } from './object-shape';

/** Each organization has its own records of a `divided` object, and all read the same ones of a `shared` object. */
export type Tenancy = 'divided' | 'shared' | 'unstated';

/** The field that says which organization a row belongs to. */
export const OWNER = 'organization_id';

/** `owner` is the organization whose own object it is, if any. */
export function tenancyOf(object: Partial<ObjectBody>, owner?: string): Tenancy {
  const enabled = valueAt(object.tenancy, 'enabled');
  return owner !== undefined || enabled === true ? 'divided' : enabled === false ? 'shared' : 'unstated';
}

/** The extension that gives an object a field. */
export interface FieldSource {
  readonly extension: string;
  readonly origin: 'code' | 'runtime';
  readonly organizationId?: string;
}

/** Only an object with stored extensions lists them. */
export const fieldSourcesOf = ({ _fieldSources = {} }: Partial<ObjectBody>): Record<string, FieldSource> =>
  _fieldSources as Record<string, FieldSource>;

export const sourceOf = (object: Partial<ObjectBody>, field: string): FieldSource | undefined =>
  own(fieldSourcesOf(object), field);

/** The external column that an object maps to `organization_id`. A map may be written either way round. */
export function ownerColumnOf(object: JsonObject | undefined): string | undefined {
  const map = valueAt(object, 'external.columnMap');
  return isObject(map) ? (Object.keys(map).find((column) => map[column] === OWNER) ?? nameAt(map, OWNER)) : undefined;
}
