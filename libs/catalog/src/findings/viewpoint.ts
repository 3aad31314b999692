import { type Definition, itemRef, type Resolve } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { containersYielding } from '../state/containers';
import { isShadowedObject } from '../state/own-items';

type Find = (type: string, name: string) => Definition | undefined;

/** The catalog as one organization, or the environment, resolves names in it. */
export interface Viewpoint {
  readonly catalog: Catalog;
  readonly organizationId: string | undefined;
  readonly resolve: Find;
  readonly bodyOf: Resolve;
}

export function viewpoint(catalog: Catalog, organizationId: string | undefined): Viewpoint {
  return resolvingBy({ catalog, organizationId }, (type, name) => {
    const ref = itemRef(type, name, organizationId);
    return catalog.served(ref)?.definition ?? containersYielding(catalog, ref)[0]?.definition.entries?.get(name);
  });
}

export const resolvingBy = (
  { catalog, organizationId }: Pick<Viewpoint, 'catalog' | 'organizationId'>,
  resolve: Find,
): Viewpoint => ({ catalog, organizationId, resolve, bodyOf: (type, name) => resolve(type, name)?.usable });

/** The same for an organization's own items, in which the name of a shadowed object still means that object. */
export function ownViewpoint(catalog: Catalog, organizationId: string | undefined): Viewpoint {
  const served = viewpoint(catalog, organizationId);
  if (organizationId === undefined) return served;
  return resolvingBy(served, (type, name) => {
    const ref = itemRef(type, name, organizationId);
    return type === 'object' && isShadowedObject(catalog, ref) ? catalog.slot(ref)?.active : served.resolve(type, name);
  });
}
