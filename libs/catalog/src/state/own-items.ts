import type { Definition } from '../definition';
import { type ItemRef, sharedRef } from '../item-ref';
import type { Catalog } from './catalog';
import type { Slot } from './slot';
import { topics } from './topics';

/** Whether an organization has an object of this name, which the environment or code has taken since. */
export const isShadowedObject = (catalog: Catalog, ref: ItemRef): boolean =>
  ref.type === 'object' &&
  ref.organizationId !== undefined &&
  catalog.slot(ref)?.active !== undefined &&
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
