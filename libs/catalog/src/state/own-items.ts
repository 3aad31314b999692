import { type Definition, type ItemRef, sharedRef } from '@metaledger/model';
import type { Catalog } from './catalog';
import type { Slot } from './slot';
import { topics } from './topics';

/** Whether an organization has an object of this name, which the environment or code has taken since. */
export const isShadowedObject = (catalog: Catalog, ref: ItemRef): boolean =>
  ref.organizationId !== undefined &&
  catalog.slot(ref)?.active?.type.isExtensible === true &&
  catalog.served(sharedRef(ref)) !== undefined;

/** What that very scope has under a name, without its stored extensions. A shadowed object can still be renamed. */
export function ownItem(catalog: Catalog, ref: ItemRef): Definition | undefined {
  if (isShadowedObject(catalog, ref)) return catalog.slot(ref)?.active;
  const served = catalog.served(ref);
  return served && served.ref.organizationId === ref.organizationId ? catalog.code.extend(served.base) : undefined;
}

/** An organization's active objects and extensions. */
export const schemaOf = (catalog: Catalog, organizationId: string): Slot[] =>
  catalog
    .members(topics.schemaOf(organizationId))
    .flatMap((ref) => catalog.slot(ref) ?? [])
    .filter(({ active }) => active);

/** The organizations' own items and drafts under a name. */
export const overridesOf = (catalog: Catalog, ref: ItemRef): ItemRef[] => catalog.members(topics.overriding(ref));

/** An item, and for one of the environment also the organizations' copies of it. */
export const copiesOf = (catalog: Catalog, ref: ItemRef): ItemRef[] =>
  ref.organizationId === undefined && catalog.types.find(ref.type)?.perOrganization
    ? [ref, ...overridesOf(catalog, ref)]
    : [ref];
