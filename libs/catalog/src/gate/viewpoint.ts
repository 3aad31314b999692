import type { Definition } from '../definition';
import { itemRef } from '../item-ref';
import type { Catalog } from '../state/catalog';

/** The catalog as one organization, or the environment, resolves names in it. */
export interface Viewpoint {
  readonly catalog: Catalog;
  readonly organizationId: string | undefined;
  resolve(type: string, name: string): Definition | undefined;
}

export const viewpoint = (catalog: Catalog, organizationId: string | undefined): Viewpoint => ({
  catalog,
  organizationId,
  resolve: (type, name) => catalog.served(itemRef(type, name, organizationId))?.definition,
});
