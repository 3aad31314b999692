import { LRUCache } from 'lru-cache';
import {
  type Catalog,
  type FormerTargets,
  formerTargetsAfter,
  type Placement,
  placementOf,
  type Served,
  type StoredExtension,
  withoutShadowedUses,
} from '@metaledger/catalog';
import { type Definition, itemRef, type ObjectBody, sharedRef, type Tenancy, tenancyOf } from '@metaledger/model';
import type { Tenant } from './tenant';

/** An object, where its values are, and what the log knows of its past. */
export interface PlacedObject {
  object: ObjectBody;
  placement: Placement;
  formerTargets?: FormerTargets;
  /** `own` is an organization's own object, whose table no other uses. */
  division?: 'by row' | 'own';
  /** The organization whose own object it is. */
  owner?: string;
  /** Set if it is what one organization sees of the table of `whole`. */
  part?: { whole: Definition; rowsOf: string; tenancy: Tenancy };
}

const MOST_VARIANTS = 10_000;

/**
 * Ties a definition to the place that its values had when it was looked up. So a request that a rename overtakes still
 * writes the right columns. One body may have several places, and each gets a definition of its own.
 */
export class Placements {
  private readonly variants = new WeakMap<Definition, LRUCache<string, Definition>>();
  private readonly placed = new WeakMap<Definition, PlacedObject>();

  /** An object as a tenant sees its records, with those of its stored extensions that are wanted. */
  place(
    catalog: Catalog,
    { ref, base }: Served,
    { organizationId, rowsOf }: Tenant,
    isWanted?: (extension: StoredExtension) => boolean,
  ): Definition {
    const [owner, scoped] = [ref.organizationId, itemRef('object', ref.name, organizationId)];
    const tenancy = tenancyOf(base.body, owner);
    const division = tenancy !== 'divided' ? undefined : owner === undefined ? 'by row' : 'own';
    const inOrganization = (): Definition => {
      const extended = catalog.extend(scoped, base, isWanted);
      return organizationId === undefined ? extended : withoutShadowedUses(catalog, organizationId, extended);
    };
    const stored = owner === undefined ? catalog.extend(sharedRef(ref), base, isWanted) : inOrganization();
    const formerTargets = catalog.code.item(ref) ? undefined : formerTargetsAfter(catalog, ref, stored);
    const place = {
      placement: placementOf(catalog, stored.body as ObjectBody, owner),
      formerTargets,
      division,
      owner,
    } as const;
    const whole = this.tie(stored, place, place);
    // The platform may point an organization's row at a record that the organization cannot see.
    if (rowsOf === undefined || (tenancy === 'unstated' && organizationId === undefined)) return whole;
    const seen = division === 'by row' && base.body.external === undefined ? inOrganization() : stored;
    const placement = placementOf(catalog, seen.body as ObjectBody, organizationId);
    return this.tie(seen, { placement, division, part: { whole, rowsOf, tenancy } }, [place, placement, rowsOf]);
  }

  /** For a definition that `place` gave. */
  of(definition: Definition): PlacedObject {
    return this.placed.get(definition) as PlacedObject;
  }

  private tie(definition: Definition, place: Omit<PlacedObject, 'object'>, identity: unknown): Definition {
    const key = JSON.stringify(identity);
    const variants =
      this.variants.get(definition) ??
      new LRUCache<string, Definition>({ maxSize: MOST_VARIANTS, sizeCalculation: () => 1 });
    const variant =
      variants.get(key) ?? (variants.size === 0 ? definition : definition.withAdditions({ ...definition.body }));
    this.variants.set(definition, variants.set(key, variant));
    this.placed.set(variant, { object: variant.body as ObjectBody, ...place });
    return variant;
  }
}
