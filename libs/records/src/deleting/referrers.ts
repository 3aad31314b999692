import { type Definition, isLookup, topics } from '@metaledger/catalog';
import { Memo } from '@metaledger/metadata';
import { homeOf, objectOf, type Tables } from '../tables/tables';

/** A lookup of a managed object. An external table is kept consistent by its owner, so its lookups are not followed. */
export interface Referrer {
  holder: Definition;
  field: string;
  behavior: 'cascade' | 'set_null' | 'restrict';
}

/** Says which lookups lead to an object, for as long as the catalog stays as it is. */
export class Referrers {
  private readonly memo = new Memo<Referrer[]>(1000);

  constructor(private readonly tables: Tables) {}

  of(object: string): Referrer[] {
    const { catalog } = this.tables;
    return this.memo.get(catalog, object, () =>
      catalog
        .holders(topics.referringTo({ type: 'object', name: object }))
        .flatMap(({ type, name }) => (type === 'object' ? (this.tables.find(name) ?? []) : []))
        .filter((holder) => this.tables.isManaged(holder))
        .flatMap((holder) => lookupsTo(holder, object)),
    );
  }

  /** Whether deleting one of an object's records could touch another datasource. */
  leaveDatasource(definition: Definition): boolean {
    const reached = new Set([definition]);
    for (const doomed of reached) {
      for (const { holder, behavior } of this.of(objectOf(doomed).name)) {
        if (homeOf(holder) !== homeOf(definition)) return true;
        if (behavior === 'cascade') reached.add(holder);
      }
    }
    return false;
  }
}

const lookupsTo = (holder: Definition, object: string): Referrer[] =>
  Object.entries(objectOf(holder).fields).flatMap(([name, field]) => {
    if (!isLookup(field) || field.reference !== object) return [];
    const behavior = field.deleteBehavior ?? (field.type === 'master_detail' ? 'cascade' : 'set_null');
    return { holder, field: name, behavior: behavior === 'set_null' && field.required ? 'restrict' : behavior };
  });
