import {
  assertItemName,
  assertOrganizationId,
  type Caller,
  demand,
  type ItemRef,
  itemRef,
  may,
  organizationFor,
  type Permission,
  type TypeRegistry,
} from '@metaledger/catalog';
import type { ItemName, Scope } from './requests';

/** The organization that a call acts in, if any. */
export function scopeOf(caller: Caller, { organizationId }: Scope): string | undefined {
  const id = organizationFor(caller, organizationId);
  if (id !== undefined) assertOrganizationId(id);
  return id;
}

/** The type that a spelling names, if the caller may read items of it. */
export function readableType(types: TypeRegistry, caller: Caller, permission: Permission, spelling: string): string {
  demand(caller, permission);
  const { name } = types.require(spelling);
  if (name === 'datasource') demand(caller, 'read-datasources');
  return name;
}

export function readableRef(
  types: TypeRegistry,
  caller: Caller,
  permission: Permission,
  request: ItemName & Scope,
): ItemRef {
  const type = readableType(types, caller, permission, request.type);
  assertItemName(request.name);
  return itemRef(type, request.name, scopeOf(caller, request));
}

/** Whether a list that spans types and organizations may show an item. */
export function visibleTo(caller: Caller, organizationId: string | undefined): (item: Partial<ItemRef>) => boolean {
  const seesDatasources = may(caller, 'read-datasources');
  return (item) =>
    (seesDatasources || item.type !== 'datasource') &&
    (organizationId === undefined || (item.organizationId ?? organizationId) === organizationId);
}

export const hiddenTypes = (caller: Caller): string[] => (may(caller, 'read-datasources') ? [] : ['datasource']);
