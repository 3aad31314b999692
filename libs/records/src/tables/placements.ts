import {
  type Catalog,
  type Definition,
  formerTargetsAfter,
  type FormerTargets,
  type ObjectBody,
  type Placement,
  placementOf,
} from '@metaledger/catalog';

/** An object, where its values are, and what the log knows of its past. */
export interface PlacedObject {
  object: ObjectBody;
  placement: Placement;
  formerTargets?: FormerTargets;
}

/**
 * Ties a definition to the place that its values had when it was looked up. So a request that a rename overtakes still
 * writes the right columns. One body may have several places, and each gets a definition of its own.
 */
export class Placements {
  private readonly variants = new WeakMap<Definition, Map<string, Definition>>();
  private readonly placed = new WeakMap<Definition, PlacedObject>();

  tie(catalog: Catalog, definition: Definition): Definition {
    const object = definition.body as ObjectBody;
    const ref = { type: 'object', name: object.name };
    const place = {
      placement: placementOf(catalog, object),
      formerTargets: catalog.code.item(ref) ? undefined : formerTargetsAfter(catalog, ref, definition),
    };
    const [variants, key] = [this.variants.get(definition) ?? new Map<string, Definition>(), JSON.stringify(place)];
    const variant = variants.get(key) ?? (variants.size === 0 ? definition : definition.withBody({ ...object }));
    this.variants.set(definition, variants.set(key, variant));
    this.placed.set(variant, { object: variant.body as ObjectBody, ...place });
    return variant;
  }

  /** For a definition that `tie` gave. */
  of(definition: Definition): PlacedObject {
    return this.placed.get(definition) as PlacedObject;
  }
}
