import { extendedBy, Memo, topics } from '@metaledger/catalog';
import { type Definition, isLookup, OWNER, sourceOf, tenancyOf } from '@metaledger/model';
import { homeOf, objectOf, type Tables } from '../tables/tables';

/** A lookup of a managed object. An external table is kept consistent by its owner, so its lookups are not followed. */
export interface Referrer {
  holder: Definition;
  field: string;
  behavior: 'cascade' | 'set_null' | 'restrict';
  /** Whether an organization has made it. */
  isOwn: boolean;
}

const known = new Memo<Referrer[]>(1000);

/** Says which lookups lead to an object for one tenant, for as long as the catalog stays as it is. */
export class Referrers {
  constructor(private readonly tables: Tables) {}

  of(object: string): Referrer[] {
    const { catalog, tenant } = this.tables;
    const { organizationId } = tenant;
    return known.get(catalog, `${object} ${organizationId ?? ''}`, () => {
      const names = catalog
        .holders(topics.referringTo({ type: 'object', name: object }), organizationId ?? NOBODY)
        .flatMap((ref) => (ref.type === 'object' ? ref : (extendedBy(ref, catalog.served(ref)?.base) ?? [])))
        .map(({ name }) => name);
      return [...new Set(names)]
        .flatMap((name) => this.tables.find(name) ?? [])
        .filter((holder) => this.tables.isManaged(holder))
        .flatMap((holder) => this.lookupsTo(holder, object));
    });
  }

  /** The objects whose records may go with one of this object's, itself included. */
  cascadesOf(definition: Definition): string[] {
    const reached = new Set([objectOf(definition).name]);
    for (const doomed of reached)
      for (const { holder, behavior } of this.of(doomed))
        if (behavior === 'cascade') reached.add(objectOf(holder).name);
    return [...reached];
  }

  /** Whether deleting one of an object's records could touch another datasource. */
  leaveDatasource(definition: Definition): boolean {
    return this.cascadesOf(definition).some((doomed) =>
      this.of(doomed).some(({ holder }) => homeOf(holder) !== homeOf(definition)),
    );
  }

  private lookupsTo(holder: Definition, object: string): Referrer[] {
    const isOwnObject = this.tables.placements.of(holder).division === 'own';
    return Object.entries(objectOf(holder).fields).flatMap(([name, field]) => {
      if (!isLookup(field) || field.reference !== object) return [];
      const declared = field.deleteBehavior ?? (field.type === 'master_detail' ? 'cascade' : 'set_null');
      // A row whose owner was emptied would belong to no organization.
      const isNeeded = field.required === true || (name === OWNER && tenancyOf(holder.body) !== 'unstated');
      const behavior = declared === 'set_null' && isNeeded ? 'restrict' : declared;
      return {
        holder,
        field: name,
        behavior,
        isOwn: isOwnObject || sourceOf(holder.body, name)?.organizationId !== undefined,
      };
    });
  }
}

/** No organization has this id, so it asks for the environment's items alone. */
const NOBODY = '';
