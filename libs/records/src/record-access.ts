import { type Caller, type Catalog, demand, itemRef, quote, Refusal, tenancyOf } from '@metaledger/catalog';
import { type Scope, scopeOf } from '@metaledger/common';
import type { Tenant } from './tables/tenant';

export interface RecordRequest extends Scope {
  object: string;
  permission: 'read-records' | 'write-records';
}

/** Checks that a caller may use an object's records, and says as which tenant. */
export function admitToRecords(
  catalog: Catalog,
  dividesRecords: boolean,
  caller: Caller,
  request: RecordRequest,
): Tenant {
  const { object, permission } = request;
  demand(caller, permission);
  const [organizationId, isBound] = [
    dividesRecords ? scopeOf(caller, request) : undefined,
    caller.organizationId !== undefined,
  ];
  const refuse = (reason: string): Refusal =>
    new Refusal('FORBIDDEN', `${quote(caller.name)} is bound to one organization, and ${reason}.`);
  if (isBound && !dividesRecords) throw refuse('this node does not divide records by organization');
  const served = isBound ? catalog.served(itemRef('object', object, organizationId)) : undefined;
  const tenancy = served && tenancyOf(served.base.body, served.ref.organizationId);
  if (tenancy === 'unstated')
    throw refuse(`the object ${quote(object)} has no "tenancy" that opens it to organizations`);
  if (tenancy === 'shared' && permission === 'write-records')
    throw refuse(`may only read the shared object ${quote(object)}`);
  return { organizationId, rowsOf: organizationId, isBound };
}
