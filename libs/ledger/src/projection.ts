import type { Catalog, CatalogEvent } from '@metaledger/catalog';

/** A read model over a catalog. It is given each event that the catalog has applied: at boot, and from then on. */
export interface Projection {
  /** `CodeDeployed` comes first, and again whenever the code definitions may have changed. */
  apply(event: CatalogEvent): void;
}

type ProjectionClass<Kind extends Projection> = new (catalog: Catalog) => Kind;

const projections = new WeakMap<Catalog, Map<unknown, Projection>>();

/** A catalog's one projection of a kind. A catalog of the past gets its own, which serves reads with `?at=`. */
export function projectionOf<Kind extends Projection>(Class: ProjectionClass<Kind>, catalog: Catalog): Kind {
  const known = projections.get(catalog) ?? new Map<unknown, Projection>();
  if (!known.has(Class)) {
    const projection = new Class(catalog);
    projection.apply({ event: 'CodeDeployed', hash: catalog.code.fingerprint });
    projections.set(catalog, known.set(Class, projection));
  }
  return known.get(Class) as Kind;
}
