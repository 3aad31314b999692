import {
  absent,
  type Catalog,
  type CatalogEvent,
  isEnabled,
  isItemEvent,
  isPackageEvent,
  type Served,
  topics,
} from '@metaledger/catalog';
import { compareText, quote } from '@metaledger/json';
import type { Projection } from '@metaledger/ledger';
import { bodyErased, type DatasourceBody, datasourceOf, itemRef, labelOf, type ObjectBody } from '@metaledger/model';
import type { DatasourceSummary } from './datasources.replies';

/** A datasource as the admin list shows it, less its status, which only a connection can tell. */
type AdminRow = Omit<DatasourceSummary, 'status' | 'statusReason'>;

/** The admin's list of datasources. It comes from the same events as the served metadata, so the two always agree. */
export class AdminDatasourcesProjection implements Projection {
  private readonly byName = new Map<string, Served>();

  constructor(private readonly catalog: Catalog) {}

  apply(event: CatalogEvent): void {
    if (isPackageEvent(event) || event.event === 'CodeDeployed')
      for (const name of this.catalog.names('datasource')) this.update(name);
    else if (isItemEvent(event) && event.type === 'datasource') this.update(event.name);
  }

  list(): Served[] {
    return [...this.byName.values()].sort((left, right) => compareText(left.ref.name, right.ref.name));
  }

  require(name: string): Served {
    const datasource = this.byName.get(name);
    if (!datasource) throw absent(this.catalog, { type: 'datasource', name }, `There is no datasource ${quote(name)}.`);
    if (datasource.base.isErased) throw bodyErased(datasource.ref);
    return datasource;
  }

  rowOf({ ref, base, origin, definedIn }: Served): AdminRow {
    const { label, driver = '', schemaMode = 'managed', active = true } = base.body as Partial<DatasourceBody>;
    const conflictsWithCode = (origin === 'code' && this.catalog.stored(ref) !== undefined) || undefined;
    const [name, boundObjects] = [ref.name, this.objectsOn(ref.name).length];
    const shown = labelOf(label) ?? name;
    return {
      name,
      label: shown,
      driver,
      schemaMode,
      origin,
      active,
      definedIn,
      conflictsWithCode,
      boundObjects,
      erased: base.isErased || undefined,
    };
  }

  objectsOn(name: string): ObjectBody[] {
    return this.catalog
      .holders(topics.referringTo({ type: 'datasource', name }))
      .flatMap((ref) => (ref.type === 'object' ? (this.catalog.served(ref) ?? []) : []))
      .map(({ definition }) => definition.body as ObjectBody)
      .filter((object) => datasourceOf(object) === name);
  }

  /** A stored datasource whose name code has taken shows only as `conflictsWithCode`. */
  private update(name: string): void {
    const ref = itemRef('datasource', name);
    const datasource = this.catalog.served(ref);
    if (datasource && isEnabled(this.catalog, datasource)) this.byName.set(name, datasource);
    else this.byName.delete(name);
  }
}
