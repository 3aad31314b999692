import { boundTo, type Caller, type Catalog, demand } from '@metaledger/catalog';
import { quote } from '@metaledger/json';
import { itemRef, Refusal, tenancyOf } from '@metaledger/model';
import { type Scope, scopeOf } from '@metaledger/requests';
import { mayWrite, type Tenant } from './tables/tenant';

export interface RecordRequest extends Scope {
  object: string;
  permission: 'read-records' | 'write-records';
}

/** Checks that a caller may use an object's records, and says as which tenant. */
export function admitToRecords(catalog: Catalog, caller: Caller, request: RecordRequest): Tenant {
  const { object, permission } = request;
  demand(caller, permission);
  const organizationId = scopeOf(caller, request);
  if (organizationId === undefined) return {};
  const actsBy = boundTo(caller) === undefined ? 'header' : 'binding';
  const tenant: Tenant = { organizationId, rowsOf: organizationId, actsBy };
  const served = catalog.served(itemRef('object', object, organizationId));
  if (!served) return tenant;
  const tenancy = tenancyOf(served.base.body, served.ref.organizationId);
  if (tenancy === 'unstated') throw closedToOrganizations(object);
  if (permission === 'write-records' && !mayWrite(tenant, tenancy)) {
    const reason = `is bound to one organization, and may only read the shared object ${quote(object)}`;
    throw new Refusal('FORBIDDEN', `${quote(caller.name)} ${reason}.`);
  }
  return tenant;
}

export const closedToOrganizations = (object: string): Refusal =>
  new Refusal(
    'FORBIDDEN',
    `The object ${quote(object)} says nothing of "tenancy", so no request in an organization can use its records. ` +
      'Give it "tenancy": {"enabled": true} for each organization to have its own, or {"enabled": false} for all to read the same.',
  );
