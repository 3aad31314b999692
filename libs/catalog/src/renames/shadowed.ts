import { type ItemRef, itemRef, refOf, type Refusal, refuseItem, sharedRef } from '@metaledger/model';
import { viewpoint } from '../findings/viewpoint';
import { type NewNames, type Rename, Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';
import { shadowedFields } from '../state/extensions';
import { isShadowedObject, schemaOf } from '../state/own-items';
import { mentionsOf } from './rewrite';

/**
 * The renames that a stored item follows, if any. A name that both the environment and an organization have means the
 * organization's own, except in a copy whose original uses it too.
 */
export function followedBy(catalog: Catalog, renames: Renames, ref: ItemRef): NewNames | undefined {
  const { organizationId } = ref;
  const isShadowed = isShadowedObject(catalog, ref);
  if (!isShadowed && codeClaimOn(catalog, ref) !== undefined) return undefined;
  if (organizationId === undefined || schemaOf(catalog, organizationId).length === 0) return renames;
  const original = catalog.types.find(ref.type)?.perOrganization ? catalog.slot(sharedRef(ref))?.active : undefined;
  const isInOriginal = (rename: Rename): boolean =>
    original !== undefined &&
    mentionsOf(viewpoint(catalog, organizationId), new Renames([rename]), original).length > 0;
  const follows = (rename: Rename): boolean => {
    if (rename.organizationId !== undefined) return rename.type !== 'object' || !isInOriginal(rename);
    if (isShadowed && rename.type === 'object' && rename.name === ref.name) return false;
    return !isOfNamesake(catalog, rename, organizationId) || isInOriginal(rename);
  };
  return renames.where(follows);
}

/** Whether the environment renames what shadows an organization's object or field, or a view that is named after that. */
function isOfNamesake(catalog: Catalog, rename: Rename, organizationId: string): boolean {
  const object = itemRef('object', rename.name.split('.')[0] ?? '', organizationId);
  if (rename.type === 'view') return isShadowedObject(catalog, object) && !catalog.served(rename);
  if (rename.type !== 'object') return false;
  if (!rename.part) return isShadowedObject(catalog, object);
  return catalog
    .extensionsOf(object)
    .some(({ ref }) => ref.organizationId !== undefined && shadowedFields(catalog, ref).includes(rename.from));
}

/** While two objects have one name, it is not known which table has the field's values. */
export function fieldOfShadowed(catalog: Catalog, { all }: Renames): Refusal | undefined {
  const rename = all.find((one) => one.part && isShadowedObject(catalog, one));
  const message = "The environment has taken this object's name, so the organization cannot rename fields under it.";
  return rename && refuseItem('RESOURCE_CONFLICT', 'name-taken', refOf(rename), message, 'Rename the object first.');
}
