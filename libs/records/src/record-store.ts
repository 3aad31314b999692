import { type Caller, Catalog, may, type RowAction } from '@metaledger/catalog';
import type { Connections } from '@metaledger/datasources';
import type { LiveCatalog } from '@metaledger/ledger';
import { isMember, type ItemRef } from '@metaledger/model';
import type { Clock } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import { AffectedRecords } from './affected/affected-records';
import { runBulk } from './batches/bulk';
import type { Operation } from './batches/operation';
import { RecordOperations } from './batches/record-operations';
import type { BulkOptions } from './batches/requests';
import type { Author } from './columns/given-values';
import { RecordDeleter } from './deleting/record-deleter';
import { Allowance } from './figures/allowance';
import { FigureReader } from './figures/figure-reader';
import { previewGuard, unchangedIn } from './figures/preview';
import { PreviewTables } from './figures/preview-tables';
import { FigureTurns } from './figures/turns';
import { OrganizationRecords } from './organizations/organization-records';
import type { Asker } from './queries/asker';
import { explainRow, type RowVerdict } from './reading/explain-row';
import { RecordReader } from './reading/record-reader';
import type { RowResult, SeedsLoaded } from './records.replies';
import { SeedLoader } from './seeds/seed-loader';
import { MemberTables } from './tables/member-tables';
import { Provenance } from './tables/provenance';
import { TableMemory } from './tables/table-memory';
import { Tables } from './tables/tables';
import type { Tenant } from './tables/tenant';

/** The records of served objects, as one caller sees and writes them. */
export class RecordStore {
  readonly reader: RecordReader;
  private operations?: RecordOperations;

  constructor(
    private readonly tables: Tables,
    private readonly asker: Asker,
    private readonly sealer: Sealer,
    private readonly loads: Author['loads'],
  ) {
    this.reader = new RecordReader(tables, asker);
  }

  get writes(): RecordOperations {
    const { tables, reader, sealer, asker, loads } = this;
    return (this.operations ??= new RecordOperations(tables, reader, sealer, {
      name: asker.name,
      now: asker.now.toISOString(),
      loads,
      isMember: tables instanceof MemberTables,
    }));
  }

  /** Writes records of one object, and says for each what became of it. */
  bulk(operations: readonly Operation[], options: BulkOptions): Promise<RowResult[]> {
    return runBulk(this.writes, operations, options);
  }

  async explain(object: string, id: string, action: RowAction): Promise<RowVerdict> {
    const { tables } = this;
    const verdict = await explainRow(tables, object, id, action);
    if (action !== 'delete' || !verdict.isReached) return verdict;
    return { ...verdict, obstacle: await new RecordDeleter(tables).obstacleTo(tables.served(object), id) };
  }

  seed(env: string, isTrial: boolean): Promise<SeedsLoaded['seeds']> {
    return new SeedLoader(this.tables, this.reader, this.writes, this.asker).load(env, isTrial);
  }
}

/** What all tenants' requests share. */
export class RecordStores {
  readonly counter: AffectedRecords;
  readonly ofOrganizations: OrganizationRecords;
  private readonly memory: TableMemory;
  private readonly tables: Tables;
  private readonly turns = new FigureTurns();

  constructor(
    live: LiveCatalog,
    connections: Connections,
    private readonly sealer: Sealer,
    private readonly clock: Clock,
    isNotingSoon: () => boolean,
  ) {
    this.memory = new TableMemory(new Provenance(live, isNotingSoon));
    this.tables = new Tables(live.catalog, connections, this.memory);
    this.ofOrganizations = new OrganizationRecords(this.tables);
    this.counter = new AffectedRecords(this.tables);
  }

  /** Tells an object's database its new names, so that they are there even if the log is lost before its next use. */
  async noteNames({ name, organizationId }: ItemRef): Promise<void> {
    const tables = this.tables.for({ organizationId, rowsOf: organizationId });
    const definition = tables.find(name);
    if (definition) await tables.noteNames(definition);
  }

  for(
    tenant: Tenant,
    caller: Caller,
    { timezone, usesApi, loads }: Pick<Asker, 'timezone' | 'usesApi'> & Pick<Author, 'loads'>,
  ): RecordStore {
    const asker = { name: caller.name, timezone, usesApi, now: this.clock.now() };
    return new RecordStore(this.tablesFor(tenant, caller, asker.now), asker, this.sealer, loads);
  }

  /** Reads figures with the objects of `catalog`. A member's objects are always the live ones, like its permissions. */
  figures(tenant: Tenant, caller: Caller, asker: Asker, catalog: Catalog, allowance: Allowance): FigureReader {
    const live = this.tablesFor(tenant, caller, asker.now);
    const options = { turns: this.turns, allowance };
    if (catalog === live.catalog) return new FigureReader(live, asker, options);
    if (isMember(caller)) return new FigureReader(live, asker, { ...options, admit: unchangedIn(catalog, live) });
    const preview = may(caller, 'change-datasources')
      ? live.for(tenant, catalog)
      : new PreviewTables(live, catalog, this.memory);
    return new FigureReader(preview, asker, { ...options, admit: previewGuard(live, preview, caller) });
  }

  private tablesFor(tenant: Tenant, caller: Caller, now: Date): Tables {
    const whole = this.tables.for(tenant);
    return isMember(caller) ? new MemberTables(whole, this.memory, caller, now, tenant.organizationId) : whole;
  }
}
