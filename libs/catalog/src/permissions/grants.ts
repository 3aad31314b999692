import { own } from '@metaledger/json';
import {
  type Action,
  ACTIONS,
  describeReach,
  isComputed,
  ObjectAccess,
  type ObjectBody,
  type PermissionBody,
  rowRulesOf,
  STAMPS,
} from '@metaledger/model';
import { Catalog } from '../state/catalog';
import { PERMISSION_SET, setInForce } from './served-rules';

export type RowAction = 'read' | 'edit' | 'delete';

export const ROW_ACTIONS: readonly RowAction[] = ['read', 'edit', 'delete'];

/** What somebody may do with an object's records, or with one field of them. */
export interface Allowed {
  allows: Action[];
  /** For each of those actions that is about records which are there, which ones, in words. */
  rows: Partial<Record<RowAction, string>>;
}

/** Nobody gives a record away who can neither make nor edit one. */
export const actionsOf = (access: ObjectAccess): Action[] =>
  ACTIONS.filter(
    (action) => access.may(action) && (action !== 'transfer' || access.may('create') || access.may('edit')),
  );

export function actionsOn(access: ObjectAccess, field: string): Action[] {
  const { hidden, readOnly } = access.limits.get(field) ?? {};
  const mayWrite = readOnly === undefined && isWritten(access.object, field);
  return actionsOf(access).filter((action) =>
    action === 'read' ? hidden === undefined : mayWrite && isWriting(action),
  );
}

export function allowedBy(access: ObjectAccess, field?: string): Allowed {
  const allows = field === undefined ? actionsOf(access) : actionsOn(access, field);
  const rows = ROW_ACTIONS.filter((action) => allows.includes(action)).map((action) => [
    action,
    describeRows(access, action),
  ]);
  return { allows, rows: Object.fromEntries(rows) as Allowed['rows'] };
}

const isWriting = (action: Action): boolean => action === 'create' || action === 'edit';

/** The service works out the others, or fills them in. */
export const isWritten = (object: ObjectBody, field: string): boolean =>
  !isComputed(own(object.fields, field)) && !Object.hasOwn(STAMPS, field);

/** A permission set, and the organization in which it is looked at. */
export interface SetInScope {
  name: string;
  organizationId?: string;
}

/** The sets in force in an organization. For the environment, its own, and then each organization's. */
export function setsOf(catalog: Catalog, organizationId: string | undefined): SetInScope[] {
  const own = organizationId === undefined ? catalog.slots(PERMISSION_SET).map(({ ref }) => ref) : [];
  return [
    ...[...catalog.names(PERMISSION_SET, organizationId)].sort().map((name) => ({ name, organizationId })),
    ...own.filter(
      (ref) =>
        ref.organizationId !== undefined && setInForce(catalog, ref.name, ref.organizationId)?.ref.organizationId,
    ),
  ].filter((set) => setInForce(catalog, set.name, set.organizationId));
}

/** The objects on which a set grants or restricts something, with `*` among them if it has that. */
export const objectsIn = ({
  objects = {},
  fields = {},
  rowLevelSecurity = [],
}: Partial<PermissionBody> = {}): string[] => [
  ...[...Object.keys(objects), ...Object.keys(fields)].map((key) => key.split('.')[0] ?? ''),
  ...rowLevelSecurity.map(({ object }) => object),
];

/** The objects on which some sets may have an effect. */
export function objectsNamedBy(
  catalog: Catalog,
  names: readonly string[],
  organizationId: string | undefined,
): string[] {
  const named = new Set(
    names.flatMap((name) =>
      [organizationId, undefined].flatMap((scope) => objectsIn(setInForce(catalog, name, scope)?.definition.usable)),
    ),
  );
  return [...(named.has('*') ? catalog.names('object', organizationId) : named)].sort();
}

/** The records of an action, and for an edit what it must leave of them, if that asks more. */
export function describeRows(access: ObjectAccess, action: Exclude<Action, 'transfer'>): string {
  const rows = access.reach(action === 'create' ? 'created' : action);
  const asked = new Set(rows.map((ways) => describeReach([ways])));
  const more = action === 'edit' ? access.reach('edited').filter((ways) => !asked.has(describeReach([ways]))) : [];
  return describeReach(rows) + (more.length > 0 ? `, if afterwards they are ${describeReach(more)}` : '');
}

/** The positions that the row rules of a set go by. */
export const positionsOf = (set: PermissionBody | undefined): string[] => [
  ...new Set((set ? rowRulesOf(set) : []).flatMap(({ positions }) => positions)),
];
