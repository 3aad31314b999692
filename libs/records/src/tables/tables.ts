import { absent, datasourceOf, isManaged, quote } from '@metaledger/catalog';
import type { Catalog, DatasourceBody, Definition, ObjectBody } from '@metaledger/catalog';
import { DataError } from '@metaledger/common';
import type { Connection, Connections, Db } from '@metaledger/datasources';
import { projectionOf } from '@metaledger/ledger';
import { Memo, ServedMetadataProjection } from '@metaledger/metadata';
import { bindExternalTable } from './external-table';
import { inspectLayouts, isComplete } from './managed-layout';
import { prepareManagedTable } from './managed-table';
import type { Table } from './table';
import { Placements } from './placements';

/** An external table, or one on a standby, may change at any time, so what is known of it is not trusted for long. */
const FRESH_MS = 5000;

interface Known {
  table: Promise<Table>;
  freshUntil: number;
  datasource: DatasourceBody;
}

export const objectOf = (definition: Definition): ObjectBody => definition.body as ObjectBody;
export const homeOf = (definition: Definition): string => datasourceOf(objectOf(definition));

/** A connection that is in use, perhaps inside a transaction. */
export interface Visit {
  db: Db;
  connection: Connection;
  datasource: DatasourceBody;
}

/** Gives each object its table. A managed one is brought up to its definition by the first request for its records. */
export class Tables {
  private readonly prepared = new WeakMap<Connection, WeakMap<Definition, Known>>();
  /** The tables that were found to have all their columns. */
  private readonly whole = new WeakMap<Connection, WeakMap<Definition, { table: Table; freshUntil: number }>>();

  readonly placements = new Placements();
  private readonly found = new Memo<Definition>(10_000);

  constructor(
    readonly catalog: Catalog,
    readonly connections: Connections,
  ) {}

  /** Records are served for what reads serve: not for a draft, nor for a disabled package. */
  served(name: string): Definition {
    const definition = this.find(name);
    if (!definition || !projectionOf(ServedMetadataProjection, this.catalog).find({ type: 'object', name })) {
      const { message, renamedTo } = absent(
        this.catalog,
        { type: 'object', name },
        `No object ${quote(name)} is served.`,
      );
      throw Object.assign(new DataError('OBJECT_NOT_FOUND', message), { renamedTo });
    }
    return definition;
  }

  /** The object that a reference names, also in a disabled package. */
  find(name: string): Definition | undefined {
    const definition = this.catalog.served({ type: 'object', name })?.definition;
    if (!definition?.wellFormed) return undefined;
    return this.found.get(this.catalog, name, () => this.placements.tie(this.catalog, definition));
  }

  isManaged(definition: Definition): boolean {
    const datasource = this.datasourceOf(definition);
    return definition.body.external === undefined && (!datasource || isManaged(datasource));
  }

  assertWritable(definition: Definition): void {
    const object = objectOf(definition);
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

  /** Runs work on an object's own table, once that is up to date. */
  use<Result>(
    definition: Definition,
    work: (table: Table, connection: Connection, datasource: DatasourceBody) => Promise<Result>,
  ): Promise<Result> {
    return this.connections.use(homeOf(definition), async (connection, datasource) => {
      try {
        return await work(await this.prepare(connection, datasource, definition), connection, datasource);
      } catch (error) {
        // The table may have changed under us, so the next request looks again.
        if (error instanceof DataError && error.code === 'DATASOURCE_UNAVAILABLE') {
          this.prepared.get(connection)?.delete(definition);
          this.whole.delete(connection);
        }
        throw error;
      }
    });
  }

  /** Reads from a datasource: through `current` if that is the one, so that a transaction sees its own state. */
  visit<Result>(
    datasource: string,
    current: Visit | undefined,
    work: (visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    if (current?.datasource.name === datasource) return work(current);
    return this.connections.use(datasource, (connection, body) =>
      connection.run((db) => work({ db, connection, datasource: body })),
    );
  }

  /** The tables of some objects of one datasource as they are. Nothing is made or changed for them. */
  async asTheyAre({ db, connection, datasource }: Visit, definitions: readonly Definition[]): Promise<Table[]> {
    const whole = entryOf(this.whole, connection);
    const now = performance.now();
    const unknown = [...new Set(definitions)].filter((definition) => (whole.get(definition)?.freshUntil ?? 0) < now);
    const found = new Map<Definition, Table>();
    for (const definition of unknown.filter((other) => !this.isManaged(other)))
      whole.set(definition, {
        table: await bindExternalTable(db, connection, datasource, this.placements.of(definition)),
        freshUntil: now + FRESH_MS,
      });
    const managed = unknown.filter((definition) => this.isManaged(definition));
    const layouts =
      managed.length > 0
        ? await inspectLayouts(
            db,
            connection,
            managed.map((one) => this.placements.of(one)),
          )
        : [];
    layouts.forEach((layout, at) => {
      found.set(managed[at] as Definition, layout.table);
      if (isComplete(layout)) whole.set(managed[at] as Definition, { table: layout.table, freshUntil: Infinity });
    });
    return definitions.map((definition) => (found.get(definition) ?? whole.get(definition)?.table) as Table);
  }

  async asItIs(visit: Visit, definition: Definition): Promise<Table> {
    return (await this.asTheyAre(visit, [definition]))[0] as Table;
  }

  private prepare(connection: Connection, datasource: DatasourceBody, definition: Definition): Promise<Table> {
    const prepared = entryOf(this.prepared, connection);
    const known = prepared.get(definition);
    if (known?.datasource === datasource && known.freshUntil >= performance.now()) return known.table;
    const managed = this.isManaged(definition);
    const table = managed
      ? prepareManagedTable(connection, this.placements.of(definition), datasource.config.autoMigrate !== 'off')
      : connection.run((db) => bindExternalTable(db, connection, datasource, this.placements.of(definition)));
    const fresh: Known = { table, datasource, freshUntil: Infinity };
    prepared.set(definition, fresh);
    table.then(
      ({ notWritable }) => (fresh.freshUntil = managed && !notWritable ? Infinity : performance.now() + FRESH_MS),
      () => prepared.delete(definition),
    );
    return table;
  }

  private datasourceOf(definition: Definition): DatasourceBody | undefined {
    return this.catalog.served({ type: 'datasource', name: homeOf(definition) })?.base.body as
      DatasourceBody | undefined;
  }
}

function entryOf<Value>(
  maps: WeakMap<Connection, WeakMap<Definition, Value>>,
  connection: Connection,
): WeakMap<Definition, Value> {
  const map = maps.get(connection) ?? new WeakMap<Definition, Value>();
  maps.set(connection, map);
  return map;
}
