import {
  accessOfSets,
  allowedBy,
  type Caller,
  Catalog,
  may,
  objectsNamedBy,
  positionsOf,
  setInForce,
  type SetInScope,
  setsOf,
} from '@metaledger/catalog';
import { sameJson } from '@metaledger/json';
import { fieldOf, isMember, ObjectAccess, type PermissionBody, Refusal, requiredBy } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { allowedTo, objectsFor, servedObject } from './effective-access';
import type * as Replies from './permissions.replies';

/** The object and the field that a listing is about. Without them it is about all. */
export interface Asked {
  object?: string;
  field?: string;
}

const MOST_ENTRIES = 50_000;

function add<Entry>(entries: Entry[], entry: Entry): void {
  if (entries.push(entry) > MOST_ENTRIES)
    throw new Refusal('INVALID_REQUEST', `The answer would have over ${MOST_ENTRIES} entries. Ask about one object.`);
}

export async function grantsIn(
  catalog: Catalog,
  sets: readonly SetInScope[],
  { object, field }: Asked,
): Promise<Replies.Grants> {
  const [grants, pacer] = [[] as Replies.Grant[], new Pacer()];
  for (const set of sets) {
    const { name, organizationId } = set;
    for (const one of object === undefined ? objectsNamedBy(catalog, [name], organizationId) : [object]) {
      const grant = grantOf(catalog, set, one, field);
      if (grant) add(grants, grant);
      if (pacer.isDue) await pacer.pause();
    }
  }
  return { permissionSets: sets.map(({ name, organizationId }) => ({ name, organizationId })), grants };
}

/** A holder is listed for each object on which all its sets together, or its roles, allow something. */
export async function holdersIn(
  catalog: Catalog,
  callers: readonly Caller[],
  asIn: string | undefined,
  { object, field }: Asked,
): Promise<Replies.Holder[]> {
  const [holders, pacer] = [[] as Replies.Holder[], new Pacer()];
  const sets =
    asIn === undefined ? setsOf(catalog, undefined).filter(({ organizationId }) => organizationId !== undefined) : [];
  // One of the platform may act in any organization, whose own set may then give it more.
  const places = callers
    .filter((one) => may(one, 'read-records'))
    .flatMap((caller) => {
      const further =
        caller.organizationId === undefined ? sets.filter(({ name }) => caller.permissionSets?.includes(name)) : [];
      return [...new Set([caller.organizationId, ...further.map(({ organizationId }) => organizationId)])].map(
        (one) => [caller, one] as const,
      );
    });
  for (const [caller, organizationId] of places) {
    const { name: actor, roles, credential, permissionSets, positions, attributes } = caller;
    const scope = { organizationId: organizationId ?? asIn };
    const kind = isMember(caller) ? 'member' : roles.includes('admin') ? 'admin' : 'service';
    const tokenId = credential && 'tokenId' in credential ? credential.tokenId : '';
    const objects =
      object === undefined
        ? objectsFor(catalog, caller, scope.organizationId)
        : [servedObject(catalog, object, scope.organizationId) ?? []].flat();
    for (const one of objects) {
      const allowed = allowedTo(catalog, caller, scope, one, field);
      const about = { actor, kind, tokenId, organizationId, permissionSets, positions, attributes } as const;
      if (allowed.allows.length > 0) add(holders, { ...about, object: one.name, field, ...allowed });
      if (pacer.isDue) await pacer.pause();
    }
  }
  return holders;
}

/** What one set gives by itself on an object, or on a field. Undefined if it neither opens nor restricts anything there. */
function grantOf(catalog: Catalog, set: SetInScope, object: string, field?: string): Replies.Grant | undefined {
  const { name: permissionSet, organizationId } = set;
  const defined = servedObject(catalog, object, organizationId);
  const systemPermissions = defined ? requiredBy(defined, field === undefined ? [] : [field]) : [];
  const accessWith = (...positions: string[]): ObjectAccess | undefined =>
    accessOfSets(catalog, organizationId, [permissionSet], { positions, systemPermissions }).to(object);
  const access = accessWith();
  if (!defined || !access || (field !== undefined && !fieldOf(access.object, field))) return undefined;
  const body = setInForce(catalog, permissionSet, organizationId)?.definition.usable as PermissionBody | undefined;
  const allowed = allowedBy(access, field);
  const limits = [...access.limits].filter(([name]) => (field ?? name) === name);
  const restricts = Object.keys(body?.fields ?? {}).some((key) => key.startsWith(`${object}.`));
  if (allowed.allows.length === 0 && (field !== undefined || !restricts)) return undefined;
  const positions = positionsOf(body)
    .map((position) => ({ position, rows: allowedBy(accessWith(position) ?? access, field).rows }))
    .filter(({ rows }) => !sameJson(rows, allowed.rows));
  return {
    permissionSet,
    organizationId,
    object,
    field,
    ...allowed,
    requires: systemPermissions.filter((one) => !body?.systemPermissions?.includes(one)),
    hiddenFields: limits.flatMap(([name, { hidden }]) => (hidden === undefined ? [] : name)),
    readOnlyFields: limits.flatMap(([name, { hidden }]) => (hidden === undefined ? name : [])),
    positions,
  };
}
