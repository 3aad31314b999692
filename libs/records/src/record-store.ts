import { DataError } from '@metaledger/databases';
import { type Connections, sizeOf } from '@metaledger/datasources';
import { own } from '@metaledger/json';
import type { LiveCatalog } from '@metaledger/ledger';
import { type Definition, isComputed, type ItemRef } from '@metaledger/model';
import { type Clock, heap } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import { AffectedRecords } from './affected/affected-records';
import { isStorable } from './columns/codec';
import type { Author } from './columns/given-values';
import type { Row } from './columns/table';
import { addComputed, computedOf } from './computing/computed-values';
import { RelatedRecords } from './computing/related-records';
import { RecordDeleter } from './deleting/record-deleter';
import { OrganizationRecords } from './organizations/organization-records';
import { columnFor } from './reading/filter';
import { findRows, noSuchRecord, PAGE, type RecordQuery, rowById } from './reading/queries';
import { Selection } from './sql/selection';
import { Provenance } from './tables/provenance';
import { TableMemory } from './tables/table-memory';
import { objectOf, Tables } from './tables/tables';
import type { Tenant } from './tables/tenant';
import { ownerNamedIn, ownerOf } from './writing/ownership';
import { partsOfNew } from './writing/parts';
import { RecordWriter, type Written } from './writing/record-writer';

export interface RecordPage {
  records: Row[];
  total: number;
  hasMore: boolean;
}

/** When a database refuses a value, what that means depends on what was asked of it. */
const refusedAs =
  (reword: (message: string) => DataError) =>
  (error: unknown): never => {
    throw error instanceof DataError && error.code === 'VALIDATION_FAILED' ? reword(error.message) : error;
  };

/** What all tenants' requests share. */
export class RecordStores {
  readonly counter: AffectedRecords;
  readonly ofOrganizations: OrganizationRecords;
  private readonly tables: Tables;
  private readonly writer: RecordWriter;

  constructor(
    live: LiveCatalog,
    connections: Connections,
    sealer: Sealer,
    private readonly clock: Clock,
    isNotingSoon: () => boolean,
  ) {
    this.tables = new Tables(live.catalog, connections, new TableMemory(new Provenance(live, isNotingSoon)));
    this.ofOrganizations = new OrganizationRecords(this.tables);
    this.writer = new RecordWriter(sealer);
    this.counter = new AffectedRecords(this.tables);
  }

  /** Tells an object's database its new names, so that they are there even if the log is lost before its next use. */
  async noteNames({ name, organizationId }: ItemRef): Promise<void> {
    const tables = this.tables.for({ organizationId, rowsOf: organizationId });
    const definition = tables.find(name);
    if (definition) await tables.noteNames(definition);
  }

  for(tenant: Tenant): RecordStore {
    return new RecordStore(this.tables.for(tenant), this.writer, this.clock);
  }
}

/** The records of served objects as one tenant sees them, on whichever datasource each object names. */
export class RecordStore {
  constructor(
    private readonly tables: Tables,
    private readonly writer: RecordWriter,
    private readonly clock: Clock,
  ) {}

  async find(name: string, query: RecordQuery): Promise<RecordPage> {
    const definition = this.tables.served(name);
    const [object, asked] = [objectOf(definition), query.fields?.length ? query.fields : undefined];
    const computed = computedOf(object, asked);
    const finding = this.tables.use(definition, async (table, connection) => {
      for (const field of asked ?? [])
        if (!isComputed(own(object.fields, field))) columnFor(table, field, 'INVALID_FIELD');
      const selection =
        asked && !computed.needs.isWhole
          ? Selection.of(table, [...asked, ...computed.needs.fields])
          : Selection.ofAll(table);
      return { selection, ...(await connection.run((db) => findRows(db, table, selection, query))) };
    });
    const { selection, rows, total } = await finding.catch(
      refusedAs((message) => new DataError('INVALID_FILTER', message)),
    );
    if (rows.length > 0 && sizeOf(rows[0] ?? []) > LARGE_ROW_BYTES) heap.forWork.assertRoom();
    const blank = selection.blank(computed.fields.map(([field]) => field));
    let records = rows.map((cells) => selection.decode(cells, blank));
    if (computed.fields.length > 0)
      records.length = await addComputed(this.related(), object, computed, records, PAGE.bytes);
    if (asked && computed.fields.length > 0) records = records.map((record) => only(record, ['id', ...asked]));
    return { records, total, hasMore: (query.offset ?? 0) + records.length < total };
  }

  async get(name: string, id: string): Promise<Row> {
    const definition = this.tables.served(name);
    const record = await this.stored(definition, id);
    await this.complete(definition, [record]);
    return record;
  }

  /** All or nothing. */
  async create(name: string, inputs: readonly unknown[], actor: string): Promise<Written> {
    if (inputs.length > PAGE.largest)
      throw new DataError('VALIDATION_FAILED', `A batch has ${PAGE.largest} records at most.`, []);
    const definition = this.tables.served(name);
    const written = await this.writer.create(partsOfNew(this.tables, definition, inputs), this.authorNamed(actor));
    await this.complete(definition, written.records);
    return written;
  }

  async update(name: string, id: string, input: unknown, actor: string): Promise<Written> {
    const definition = this.tables.served(name);
    const { tenant } = this.tables;
    // The platform sees every row, but each is judged among those of its own organization.
    const named = this.tables.isDivided(definition) || tenant.actsBy ? ownerNamedIn(input, tenant) : undefined;
    const tables = this.tables.for({ ...tenant, rowsOf: (await this.rowsOf(definition, id)) ?? named });
    const written = await this.writer.update({ tables, definition, inputs: [input] }, id, this.authorNamed(actor));
    await this.complete(definition, written.records);
    return written;
  }

  async delete(name: string, id: string, actor: string): Promise<void> {
    const definition = this.tables.served(name);
    // The lookups that a row's organization has added hold for the platform too.
    const owner = await this.rowsOf(definition, id);
    const tables = this.tables.for({ ...this.tables.tenant, organizationId: owner, rowsOf: owner });
    await new RecordDeleter(tables)
      .delete(tables.served(name), id, this.authorNamed(actor))
      .catch(refusedAs((message) => new DataError('DELETE_RESTRICTED', message)));
  }

  private stored(definition: Definition, id: string): Promise<Row> {
    const { name } = objectOf(definition);
    const finding = this.tables.use(definition, async (table, connection) => {
      const selection = Selection.ofAll(table);
      const isPlain = table.managed && !table.notWritable && isStorable(id);
      const cells = isPlain
        ? (await connection.lookUp(selection.queryById(id)))[0]
        : await connection.run((db) => rowById(db, table, selection, id));
      if (!cells) throw noSuchRecord(name, id);
      return selection.decode(cells);
    });
    return finding.catch(refusedAs(() => noSuchRecord(name, id)));
  }

  /** The organization among whose rows a record is judged: the request's, or else the owner of a divided object's row. */
  private async rowsOf(definition: Definition, id: string): Promise<string | undefined> {
    const { rowsOf } = this.tables.tenant;
    if (rowsOf !== undefined || !this.tables.isDivided(definition)) return rowsOf;
    return ownerOf(await this.stored(definition, id));
  }

  /** Adds the formulas and summaries. In a batch whose values grow too large, the rest have null. */
  private async complete(definition: Definition, records: readonly Row[]): Promise<void> {
    const object = objectOf(definition);
    const computed = computedOf(object);
    if (computed.fields.length === 0) return;
    const done = await addComputed(this.related(), object, computed, records, PAGE.bytes);
    for (const record of records.slice(done)) for (const [name] of computed.fields) record[name] = null;
  }

  private related(): RelatedRecords {
    return new RelatedRecords(this.tables, this.clock.now());
  }

  private authorNamed(name: string): Author {
    return { name, now: this.clock.now().toISOString() };
  }
}

const LARGE_ROW_BYTES = 4096;

const only = (record: Row, names: readonly string[]): Row =>
  Object.fromEntries(names.flatMap((name) => (Object.hasOwn(record, name) ? [[name, record[name]]] : [])));
