import { quote } from '@metaledger/json';
import { type ItemRef, type Refusal, refuseItem, sharedRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';

/** An organization may have its own items only of the types that allow it, and objects only under free names. */
export function notPerOrganization(catalog: Catalog, ref: ItemRef): Refusal | undefined {
  if (ref.organizationId === undefined) return undefined;
  const type = catalog.types.forStored(ref.type);
  const refuse = (message: string, hint: string): Refusal =>
    refuseItem('NOT_OVERRIDABLE', 'not-per-organization', ref, message, hint);
  if (!type.perOrganization && !type.isSchema)
    return refuse(`An organization cannot have its own ${ref.type}.`, 'Write it for the environment.');
  if (!type.isExtensible || catalog.slot(ref)?.active) return undefined;
  if (!(catalog.served(sharedRef(ref)) ?? type.providedByHost?.(ref.name))) return undefined;
  return refuse(
    `The name ${quote(ref.name)} belongs to an object of the environment, which an organization cannot replace.`,
    'Add fields to it with an object_extension, or use another name.',
  );
}
