import { boundTo, type Caller, type Catalog, demand, memberIn, type Permission } from '@metaledger/catalog';
import { quote } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import {
  type Action,
  isMember,
  itemRef,
  ObjectAccess,
  type ObjectBody,
  Refusal,
  tenancyOf,
  zoneNamed,
} from '@metaledger/model';
import { type Scope, scopeOf } from '@metaledger/requests';
import { type ApiMethod, assertOffered } from './api-methods';
import { mayWrite, type Tenant } from './tables/tenant';

export interface RecordOptions extends Scope {
  /** Where days begin and end: a zone such as `Europe/Oslo`, or an offset. UTC by default. */
  timezone?: string;
  /** Set by the routes, which an object's `enable` holds for. A host's own code is no API. */
  usesApi?: boolean;
}

export interface RecordWriteOptions extends RecordOptions {
  /** Keeps the given numbers, authors and times, and lets a record start in any state. It is for admins. */
  migrate?: boolean;
  /** Versions, or values of `updated_at`, one of which the record must have. */
  ifMatch?: readonly string[];
}

/** Checks that a caller may use records at all, and says as which tenant. */
export function tenantOf(caller: Caller, permission: Permission, scope: Scope): Tenant {
  demand(caller, permission);
  const organizationId = scopeOf(caller, scope);
  if (organizationId === undefined) return {};
  return { organizationId, rowsOf: organizationId, actsBy: boundTo(caller) === undefined ? 'header' : 'binding' };
}

/** Checks that a caller may do that with an object's records: first its organization, and then its permission sets. */
export function admitToObject(
  catalog: Catalog,
  caller: Caller,
  tenant: Tenant,
  { object, methods, usesApi }: { object: string; methods: ApiMethod[]; usesApi?: boolean },
): void {
  const { organizationId } = tenant;
  const offered = usesApi
    ? projectionOf(ServedMetadataProjection, catalog).find(itemRef('object', object, organizationId))?.definition
    : undefined;
  if (offered?.wellFormed) assertOffered(offered.body as ObjectBody, ...methods);
  if (organizationId === undefined && !isMember(caller)) return;
  const served = catalog.served(itemRef('object', object, organizationId));
  if (!served) return;
  const tenancy = tenancyOf(served.base.body, served.ref.organizationId);
  if (organizationId !== undefined && tenancy === 'unstated') throw closedToOrganizations(object);
  if (organizationId !== undefined && !methods.every(isReading) && !mayWrite(tenant, tenancy)) {
    const reason = `is bound to one organization, and may only read the shared object ${quote(object)}`;
    throw new Refusal('FORBIDDEN', `${quote(caller.name)} ${reason}.`);
  }
  const access = memberIn(catalog, caller, organizationId)?.access.to(object);
  for (const method of methods) if (access && method !== 'bulk') assertAllowed(caller.name, access, ACTION_OF[method]);
}

const ACTION_OF = { get: 'read', list: 'read', create: 'create', update: 'edit', delete: 'delete' } as const;

export function assertAllowed(name: string, { grant, object }: ObjectAccess, action: Action): void {
  const reason = grant.refusal(action);
  if (reason !== undefined)
    throw new Refusal('FORBIDDEN', `${quote(name)} may not ${action} records of ${quote(object.name)}: ${reason}.`);
}

export const isReading = (method: ApiMethod): boolean => method === 'get' || method === 'list';

export const closedToOrganizations = (object: string): Refusal =>
  new Refusal(
    'FORBIDDEN',
    `The object ${quote(object)} says nothing of "tenancy", so no request in an organization can use its records. ` +
      'Give it "tenancy": {"enabled": true} for each organization to have its own, or {"enabled": false} for all to read the same.',
  );

export function zoneOf(named: string | undefined): string {
  // A URL reads the plus of an offset as a space.
  const zone = named === undefined ? 'UTC' : zoneNamed(named.replace(/^ /, '+'));
  if (zone !== undefined) return zone;
  throw new Refusal(
    'INVALID_REQUEST',
    `${quote(named ?? '')} is no time zone. Give one such as Europe/Oslo, or an offset such as +02:00.`,
  );
}
