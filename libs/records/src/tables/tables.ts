import { datasourceOf, isManaged, quote } from '@metaledger/catalog';
import type { Catalog, DatasourceBody, Definition, ObjectBody } from '@metaledger/catalog';
import { DataError } from '@metaledger/common';
import type { Connection, Connections } from '@metaledger/datasources';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { bindExternalTable } from './external-table';
import { prepareManagedTable } from './managed-table';
import type { Table } from './table';

/** An external table, or one on a standby, may change at any time, so what is known of it is not trusted for long. */
const FRESH_MS = 5000;

type Prepared = WeakMap<Definition, { table: Promise<Table>; freshUntil: number; datasource: DatasourceBody }>;

/** Gives each object its table. A managed one is brought up to its definition by the first request that needs it. */
export class Tables {
  private readonly prepared = new WeakMap<Connection, Prepared>();

  constructor(
    readonly catalog: Catalog,
    private readonly connections: Connections,
  ) {}

  /** Records are served for what reads serve: not for a draft, nor for a disabled package. */
  served(object: string): Definition {
    const definition = projectionOf(ServedMetadataProjection, this.catalog).find({
      type: 'object',
      name: object,
    })?.definition;
    if (!definition?.wellFormed) throw new DataError('OBJECT_NOT_FOUND', `No object ${quote(object)} is served.`);
    return definition;
  }

  isManaged(definition: Definition): boolean {
    const datasource = this.datasourceOf(definition);
    return definition.body.external === undefined && (!datasource || isManaged(datasource));
  }

  assertWritable(definition: Definition): void {
    const object = definition.body as ObjectBody;
    if (
      this.isManaged(definition) ||
      (this.datasourceOf(definition)?.external?.allowWrites && object.external?.writable)
    )
      return;
    const remedy = 'Writes need both the datasource\'s "external.allowWrites" and the object\'s "external.writable".';
    throw new DataError(
      'EXTERNAL_WRITE_FORBIDDEN',
      `The object ${quote(object.name)} is external and read-only. ${remedy}`,
    );
  }

  prepare(definition: Definition): Promise<Table> {
    return this.use(definition, (_, table) => Promise.resolve(table));
  }

  async prepareForWriting(definition: Definition): Promise<Table> {
    const table = await this.prepare(definition);
    if (table.notWritable) throw table.notWritable;
    return table;
  }

  use<Result>(
    definition: Definition,
    work: (connection: Connection, table: Table) => Promise<Result>,
  ): Promise<Result> {
    const object = definition.body as ObjectBody;
    return this.connections.use(datasourceOf(object), async (connection, datasource) => {
      const known: Prepared = this.prepared.get(connection) ?? new WeakMap();
      this.prepared.set(connection, known);
      let entry = known.get(definition);
      if (entry?.datasource !== datasource || entry.freshUntil < performance.now()) {
        const managed = this.isManaged(definition);
        const table = managed
          ? prepareManagedTable(connection, object, datasource.config.autoMigrate !== 'off')
          : bindExternalTable(connection, datasource, object);
        const fresh = (entry = { table, datasource, freshUntil: performance.now() + FRESH_MS });
        known.set(definition, fresh);
        table.then(
          ({ notWritable }) => managed && !notWritable && (fresh.freshUntil = Infinity),
          () => known.delete(definition),
        );
      }
      try {
        return await work(connection, await entry.table);
      } catch (error) {
        // The table may have changed under us, so the next request looks again.
        if (error instanceof DataError && error.code === 'DATASOURCE_UNAVAILABLE') known.delete(definition);
        throw error;
      }
    });
  }

  private datasourceOf(definition: Definition): DatasourceBody | undefined {
    const name = datasourceOf(definition.body as ObjectBody);
    return this.catalog.served({ type: 'datasource', name })?.base.body as DatasourceBody | undefined;
  }
}
