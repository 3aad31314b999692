import { absent, type Catalog, isEnabled, type Served, type StoredExtension } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { type Connection, type Connections, ifReadOnly } from '@metaledger/datasources';
import type { HostFunctions } from '@metaledger/expressions';
import { quote } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { type DatasourceBody, datasourceOf, type Definition, itemRef, type ObjectBody } from '@metaledger/model';
import type { Table } from '../columns/table';
import { bindExternalTable } from './external-table';
import { inspectLayouts, isComplete } from './managed-layout';
import { claimPackedLookups, prepareManagedTable } from './managed-table';
import type { PlacedObject, Placements } from './placements';
import type { Provenance } from './provenance';
import { entryOf, type Known, type TableMemory } from './table-memory';
import { partOf } from './table-part';
import type { Tenant } from './tenant';
import type { Visit } from './visit';
import { assertWritable, hasManagedTable, isWritable } from './writability';

/** An external table, or one on a standby, may change at any time, so what is known of it is not trusted for long. */
const FRESH_MS = 5000;

export const objectOf = (definition: Definition): ObjectBody => definition.body as ObjectBody;
export const homeOf = (definition: Definition): string => datasourceOf(objectOf(definition));

/** Gives each object its table, as one tenant sees it. A managed one is brought up to date by the first request for it. */
export class Tables {
  readonly placements: Placements;
  readonly provenance: Provenance;

  constructor(
    readonly catalog: Catalog,
    readonly connections: Connections,
    protected readonly memory: TableMemory,
    readonly tenant: Tenant = {},
  ) {
    this.placements = memory.placements;
    this.provenance = memory.provenance;
  }

  for(tenant: Tenant, catalog = this.catalog): Tables {
    return new Tables(catalog, this.connections, this.memory, tenant);
  }

  /** The same tables with every row and field of the tenant, for the checks that must see what a member cannot. */
  // eslint-disable-next-line @typescript-eslint/prefer-return-this-type -- A member's tables give others.
  get unrestricted(): Tables {
    return this;
  }

  get functions(): HostFunctions {
    return this.catalog.types.functions;
  }

  /** Records are served for what reads serve: not for a draft, nor for a disabled package. */
  served(name: string): Definition {
    const ref = itemRef('object', name, this.tenant.organizationId);
    const served = projectionOf(ServedMetadataProjection, this.catalog).find(ref);
    const definition = this.place(served, 'served', ({ packageId }) =>
      isEnabled(this.catalog, { origin: 'runtime', packageId }),
    );
    if (definition) return definition;
    const { message, renamedTo } = absent(this.catalog, ref, `No object ${quote(name)} is served.`);
    throw Object.assign(new DataError('OBJECT_NOT_FOUND', message), { renamedTo });
  }

  /** The object that a reference names, also in a disabled package. */
  find(name: string): Definition | undefined {
    return this.place(this.catalog.served(itemRef('object', name, this.tenant.organizationId)), 'named');
  }

  isDivided(definition: Definition): boolean {
    return this.placements.of(definition).division !== undefined;
  }

  /** Whether this tenant may see none of an object's records. */
  isClosed(definition: Definition): boolean {
    return this.placements.of(definition).part?.tenancy === 'unstated';
  }

  isManaged(definition: Definition): boolean {
    return hasManagedTable(this.catalog, objectOf(definition));
  }

  isWritable(definition: Definition): boolean {
    return isWritable(this.catalog, objectOf(definition));
  }

  assertWritable(definition: Definition): void {
    assertWritable(this.catalog, objectOf(definition));
  }

  /** A served object whose records may be written. */
  writable(name: string): Definition {
    const definition = this.served(name);
    this.assertWritable(definition);
    return definition;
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
          this.memory.prepared.get(connection)?.delete(this.wholeOf(definition));
          this.memory.whole.delete(connection);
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
  async asTheyAre(visit: Visit, parts: readonly Definition[]): Promise<Table[]> {
    const { db, connection, datasource } = visit;
    await this.provenance.check(
      visit,
      parts.flatMap((part) => this.managedPlacesOf(part)),
    );
    const definitions = parts.map((part) => this.wholeOf(part));
    const whole = entryOf(this.memory.whole, connection);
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
    return parts.map((part) => {
      const definition = this.wholeOf(part);
      return this.partIn((found.get(definition) ?? whole.get(definition)?.table) as Table, part);
    });
  }

  async asItIs(visit: Visit, definition: Definition): Promise<Table> {
    return (await this.asTheyAre(visit, [definition]))[0] as Table;
  }

  async prepare(connection: Connection, datasource: DatasourceBody, definition: Definition): Promise<Table> {
    const noted = entryOf(this.memory.noted, connection);
    if (!noted.has(definition)) {
      const noting = this.firstUse(connection, datasource, definition);
      noted.set(definition, noting);
      noting.catch(() => noted.delete(definition));
    }
    await noted.get(definition);
    return this.partIn(await this.prepareWhole(connection, datasource, this.wholeOf(definition)), definition);
  }

  /** Tells a database the names that an object has now, if it has its table. */
  async noteNames(definition: Definition): Promise<void> {
    const places = this.managedPlacesOf(definition);
    if (places.length === 0 || this.connections.isEmpty(homeOf(definition))) return;
    await this.connections.use(homeOf(definition), async (connection, datasource) => {
      await connection.run((db) => this.provenance.check({ db, connection, datasource }, places));
      for (const placed of places) await this.provenance.note(connection, placed, { ifKnown: true });
    });
  }

  private async firstUse(connection: Connection, datasource: DatasourceBody, definition: Definition): Promise<void> {
    const places = this.managedPlacesOf(definition).filter((placed) => !this.provenance.isSettled(connection, placed));
    if (places.length > 0) await connection.run((db) => this.provenance.check({ db, connection, datasource }, places));
    const table = this.partIn(await this.prepareWhole(connection, datasource, this.wholeOf(definition)), definition);
    const mayAlter = datasource.config.autoMigrate !== 'off';
    for (const placed of places) await this.provenance.note(connection, placed, { mayAlter }).catch(ifReadOnly);
    await claimPackedLookups(connection, table).catch(ifReadOnly);
  }

  private managedPlacesOf(definition: Definition): PlacedObject[] {
    return this.isManaged(definition)
      ? [...new Set([this.wholeOf(definition), definition])].map((one) => this.placements.of(one))
      : [];
  }

  protected place(
    served: Served | undefined,
    use: string,
    isWanted?: (extension: StoredExtension) => boolean,
  ): Definition | undefined {
    if (!served?.definition.wellFormed) return undefined;
    const { catalog, tenant } = this;
    const key = `${use} ${served.ref.name} ${tenant.organizationId ?? ''} ${tenant.rowsOf ?? ''}`;
    return this.memory.found.get(catalog, key, () => this.placements.place(catalog, served, tenant, isWanted));
  }

  private wholeOf(definition: Definition): Definition {
    return this.placements.of(definition).part?.whole ?? definition;
  }

  private partIn(table: Table, definition: Definition): Table {
    const [placed, known] = [this.placements.of(definition), this.memory.parts.get(definition)];
    if (!placed.part) return table;
    const part = known?.of === table ? known.part : partOf(table, placed, placed.part);
    this.memory.parts.set(definition, { of: table, part });
    return part;
  }

  private prepareWhole(connection: Connection, datasource: DatasourceBody, definition: Definition): Promise<Table> {
    const prepared = entryOf(this.memory.prepared, connection);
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
}
