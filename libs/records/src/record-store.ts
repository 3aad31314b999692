import { type Catalog, type Definition, isComputed, own } from '@metaledger/catalog';
import { DataError, heap } from '@metaledger/common';
import type { Clock } from '@metaledger/core';
import { type Connections, type Sealer, sizeOf } from '@metaledger/datasources';
import { AffectedRecords } from './affected/affected-records';
import { addComputed, computedOf } from './computing/computed-values';
import { RelatedRecords } from './computing/related-records';
import { RecordDeleter } from './deleting/record-deleter';
import { columnFor } from './reading/filter';
import { findRows, noSuchRecord, PAGE, type RecordQuery, rowById } from './reading/queries';
import { Selection } from './sql/selection';
import { isStorable } from './tables/codec';
import type { Row } from './tables/table';
import { objectOf, Tables } from './tables/tables';
import { RecordWriter, type Written } from './writing/record-writer';
import type { Author } from './writing/validation';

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

/** The records of served objects, on whichever datasource each one names. */
export class RecordStore {
  readonly counter: AffectedRecords;
  private readonly tables: Tables;
  private readonly writer: RecordWriter;
  private readonly deleter: RecordDeleter;

  constructor(
    catalog: Catalog,
    connections: Connections,
    sealer: Sealer,
    private readonly clock: Clock,
    runsRules: boolean,
  ) {
    this.tables = new Tables(catalog, connections);
    this.writer = new RecordWriter(this.tables, sealer, runsRules);
    this.deleter = new RecordDeleter(this.tables);
    this.counter = new AffectedRecords(this.tables);
  }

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
    const finding = this.tables.use(definition, async (table, connection) => {
      const selection = Selection.ofAll(table);
      const isPlain = table.managed && !table.notWritable && isStorable(id);
      const cells = isPlain
        ? (await connection.lookUp(selection.queryById(id)))[0]
        : await connection.run((db) => rowById(db, table, selection, id));
      if (!cells) throw noSuchRecord(name, id);
      return selection.decode(cells);
    });
    const record = await finding.catch(refusedAs(() => noSuchRecord(name, id)));
    await this.complete(definition, [record]);
    return record;
  }

  /** All or nothing. */
  async create(name: string, inputs: readonly unknown[], actor: string): Promise<Written> {
    if (inputs.length > PAGE.largest)
      throw new DataError('VALIDATION_FAILED', `A batch has ${PAGE.largest} records at most.`, []);
    const definition = this.tables.served(name);
    const written = await this.writer.create(definition, inputs, this.authorNamed(actor));
    await this.complete(definition, written.records);
    return written;
  }

  async update(name: string, id: string, input: unknown, actor: string): Promise<Written> {
    const definition = this.tables.served(name);
    const written = await this.writer.update(definition, id, input, this.authorNamed(actor));
    await this.complete(definition, written.records);
    return written;
  }

  async delete(name: string, id: string, actor: string): Promise<void> {
    await this.deleter
      .delete(this.tables.served(name), id, this.authorNamed(actor))
      .catch(refusedAs((message) => new DataError('DELETE_RESTRICTED', message)));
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
