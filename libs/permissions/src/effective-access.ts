import {
  absent,
  type Allowed,
  allowedBy,
  type Caller,
  Catalog,
  isWritten,
  may,
  memberIn,
  objectsNamedBy,
  ROW_ACTIONS,
} from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { didYouMean, quote } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { type Action, ACTIONS, describeReach, fieldOf, itemRef, type ObjectBody, Refusal } from '@metaledger/model';
import { admitToObject, assertAllowed, assertWritable, type RecordOptions, tenantOf } from '@metaledger/records';
import { scopeOf } from '@metaledger/requests';

const METHODS = { read: 'list', create: 'create', edit: 'update', delete: 'delete', transfer: 'update' } as const;

/** Why a record route would turn a caller away before it looks at any row. It asks the routes' own checks. */
export function refusalOf(
  catalog: Catalog,
  caller: Caller,
  scope: RecordOptions,
  object: ObjectBody,
  action: Action,
): string | undefined {
  try {
    const tenant = tenantOf(caller, action === 'read' ? 'read-records' : 'write-records', scope);
    const access = memberIn(catalog, caller, tenant.organizationId)?.access.to(object.name);
    const method = action === 'transfer' && access?.may('edit') === false ? 'create' : METHODS[action];
    admitToObject(catalog, caller, tenant, { object: object.name, methods: [method], usesApi: scope.usesApi });
    if (access) assertAllowed(caller.name, access, action);
    if (action !== 'read') assertWritable(catalog, object);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal || error instanceof DataError) return error.message;
    throw error;
  }
}

/** What a member or a service may do with an object's records, or with one field of them. */
export function allowedTo(
  catalog: Catalog,
  caller: Caller,
  scope: RecordOptions,
  object: ObjectBody,
  field?: string,
): Allowed {
  const access = memberIn(catalog, caller, scopeOf(caller, scope))?.access.to(object.name);
  const fitsField = (action: Action): boolean =>
    field === undefined ||
    action === 'read' ||
    ((action === 'create' || action === 'edit') && isWritten(object, field));
  const most = access ? allowedBy(access, field) : { allows: ACTIONS.filter(fitsField), rows: undefined };
  const allows = most.allows.filter((action) => refusalOf(catalog, caller, scope, object, action) === undefined);
  const rows = ROW_ACTIONS.filter((action) => allows.includes(action)).map((action) => [
    action,
    most.rows?.[action] ?? describeReach([]),
  ]);
  return { allows, rows: Object.fromEntries(rows) as Allowed['rows'] };
}

/** The served objects on which a caller may be able to do something. */
export function objectsFor(catalog: Catalog, caller: Caller, organizationId: string | undefined): ObjectBody[] {
  if (!may(caller, 'read-records')) return [];
  const member = memberIn(catalog, caller, organizationId);
  const names = member
    ? objectsNamedBy(catalog, member.permissionSets, organizationId)
    : [...catalog.names('object', organizationId)].sort();
  return names.flatMap((name) => servedObject(catalog, name, organizationId) ?? []);
}

export function servedObject(
  catalog: Catalog,
  name: string,
  organizationId: string | undefined,
): ObjectBody | undefined {
  const definition = projectionOf(ServedMetadataProjection, catalog).find(
    itemRef('object', name, organizationId),
  )?.definition;
  return definition?.wellFormed ? (definition.body as ObjectBody) : undefined;
}

export function requireObject(catalog: Catalog, name: string, organizationId: string | undefined): ObjectBody {
  const object = servedObject(catalog, name, organizationId);
  if (object) return object;
  const meant = didYouMean(name, catalog.names('object', organizationId));
  throw absent(catalog, itemRef('object', name, organizationId), `No object ${quote(name)} is served.${meant}`);
}

export function requireField(object: ObjectBody, field: string | undefined): void {
  if (field === undefined || fieldOf(object, field)) return;
  const meant = didYouMean(field, Object.keys(object.fields));
  throw new Refusal('RESOURCE_NOT_FOUND', `${quote(object.name)} has no field ${quote(field)}.${meant}`);
}
