import { own } from '@metaledger/json';
import { LIMITS } from '../limits';
import type { Resolve } from '../references/reference';
import type { Field } from './field';
import type { ObjectBody } from './object-shape';
import { sourceOf } from './tenancy';

/** The fields that every object has. Those of type `user` refer to the host platform, whose fields are not judged. */
const SYSTEM: Readonly<Record<string, Field>> = {
  id: { type: 'text' },
  organization_id: { type: 'user' },
  created_at: { type: 'datetime' },
  created_by: { type: 'user' },
  updated_at: { type: 'datetime' },
  updated_by: { type: 'user' },
  owner_id: { type: 'user' },
  owning_business_unit_id: { type: 'user' },
};

export const SYSTEM_FIELDS: readonly string[] = Object.keys(SYSTEM);

export const fieldOf = (object: ObjectBody, name: string): Field | undefined =>
  own(object.fields, name) ?? own(SYSTEM, name);

export const lookupTarget = (field: Field): string | undefined =>
  field.reference ?? (field.type === 'user' ? 'sys_user' : undefined);

export const isLookup = (field: Field): field is Field & { reference: string } =>
  field.reference !== undefined && ['lookup', 'master_detail', 'tree', 'user'].includes(field.type);

export const isConcealed = ({ type }: Field): boolean => type === 'password' || type === 'secret';

export const objectNamed = (resolve: Resolve, name: string | undefined): ObjectBody | undefined =>
  name === undefined ? undefined : (resolve('object', name) as ObjectBody | undefined);

/** In a field path, the object's master. An extension's `parent` is this, since its own body cannot tell the field. */
export const MASTER = '$parent';

/** One name of a field path. `field` is absent if the object has none of that name. */
export interface Hop {
  object: ObjectBody;
  name: string;
  field?: Field;
}

/** Follows a path for as long as each field is a lookup whose object resolves. */
export function followPath(resolve: Resolve, start: ObjectBody | undefined, names: readonly string[]): Hop[] {
  const hops: Hop[] = [];
  let object = start;
  for (const written of names.slice(0, LIMITS.pathSegments)) {
    if (!object) break;
    const name = written === MASTER ? (masterOf(object) ?? 'parent') : written;
    hops.push({ object, name, field: fieldOf(object, name) });
    const declared = hops.length < names.length ? own(object.fields, name) : undefined;
    object = declared && objectNamed(resolve, lookupTarget(declared));
  }
  return hops;
}

/** The field at the end of a path, if all of the path resolves. */
export const fieldAt = (resolve: Resolve, object: string, names: readonly string[]): Field | undefined =>
  followPath(resolve, objectNamed(resolve, object), names)[names.length - 1]?.field;

export const mastersOf = (object: Pick<ObjectBody, 'fields'>): [string, Field][] =>
  ownFirst(object, ({ type }) => type === 'master_detail');

/** The field that `parent` stands for in an expression: the object's one master. */
export function masterOf(object: Pick<ObjectBody, 'fields'>): string | undefined {
  const masters = mastersOf(object);
  return masters.length === 1 ? masters[0]?.[0] : undefined;
}

/** The fields of a kind. Those of stored extensions count only if the object has none, so that they change no meaning. */
function ownFirst(object: Pick<ObjectBody, 'fields'>, isWanted: (field: Field) => boolean): [string, Field][] {
  const all = Object.entries(object.fields).filter(([, field]) => isWanted(field));
  const ranks = all.map(([name]) => {
    const source = sourceOf(object, name);
    return source?.origin !== 'runtime' ? 0 : source.organizationId === undefined ? 1 : 2;
  });
  const first = Math.min(...ranks);
  return all.filter((_, at) => ranks[at] === first);
}

/** The field by which the records that a summary adds up name their parent. */
export function relationshipOf(child: ObjectBody, parent: string, named: unknown): string | undefined {
  if (typeof named === 'string') return named;
  const links = ownFirst(child, (field) => isLookup(field) && field.reference === parent);
  return (links.find(([, { type }]) => type === 'master_detail') ?? links[0])?.[0];
}
