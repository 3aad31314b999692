import { refuseItem } from '../gate/present';
import type { ItemRef } from '../item-ref';
import type { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';

/** An organization may have its own items only of the types that allow it. */
export function notPerOrganization(catalog: Catalog, ref: ItemRef): Refusal | undefined {
  if (ref.organizationId === undefined || catalog.types.forStored(ref.type).perOrganization) return undefined;
  const message = `An organization cannot have its own ${ref.type}.`;
  return refuseItem('NOT_OVERRIDABLE', 'not-per-organization', ref, message, 'Write it for the environment.');
}
