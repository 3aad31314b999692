import {
  type Caller,
  type Catalog,
  type CatalogEvent,
  type ChangeId,
  containersYielding,
  demand,
  may,
  organizationFor,
  type Permission,
} from '@metaledger/catalog';
import {
  assertItemName,
  assertOrganizationId,
  isItemName,
  itemRef,
  type ItemRef,
  type TypeRegistry,
} from '@metaledger/model';
import type { ChangeName, ItemName, Scope } from './requests';

/** The organization that a call acts in, if any. */
export function scopeOf(caller: Caller, { organizationId }: Scope): string | undefined {
  const id = organizationFor(caller, organizationId);
  if (id !== undefined) assertOrganizationId(id);
  return id;
}

export const changeIdOf = (caller: Caller, name: ChangeName): ChangeId => ({
  change: name.change,
  changeOrganizationId: scopeOf(caller, name),
});

/** The type that a spelling names, if the caller may read items of it. */
export function readableType(types: TypeRegistry, caller: Caller, permission: Permission, spelling: string): string {
  demand(caller, permission);
  const { name } = types.require(spelling);
  if (name === 'datasource') demand(caller, 'read-datasources');
  return name;
}

export function readableRef(
  catalog: Catalog,
  caller: Caller,
  permission: Permission,
  request: ItemName & Scope,
): ItemRef {
  const ref = itemRef(
    readableType(catalog.types, caller, permission, request.type),
    request.name,
    scopeOf(caller, request),
  );
  // A container's keys may be in any case, and each name that it yields can be read.
  if (!isItemName(ref.name) && containersYielding(catalog, ref).length === 0) assertItemName(ref.name);
  return ref;
}

/** An organization is not shown the message of a commit that also changed another organization's items. */
export function messageIn(
  { events, message }: { events: readonly CatalogEvent[]; message?: string },
  organizationId: string | undefined,
): string | undefined {
  const isForeign = (event: CatalogEvent): boolean =>
    'organizationId' in event && (event.organizationId ?? organizationId) !== organizationId;
  return organizationId !== undefined && events.some(isForeign) ? undefined : message;
}

/** Whether a list that spans types and organizations may show an item. */
export function visibleTo(
  caller: Caller,
  organizationId: string | undefined,
): (item: Partial<ItemRef & ChangeId>) => boolean {
  const seesDatasources = may(caller, 'read-datasources');
  return (item) =>
    (seesDatasources || item.type !== 'datasource') &&
    (organizationId === undefined ||
      ((item.organizationId ?? organizationId) === organizationId &&
        (item.change === undefined || item.changeOrganizationId === organizationId)));
}

export const hiddenTypes = (caller: Caller): string[] => (may(caller, 'read-datasources') ? [] : ['datasource']);
