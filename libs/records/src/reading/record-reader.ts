import { DataError } from '@metaledger/databases';
import { sizeOf } from '@metaledger/datasources';
import { type Definition, isStorable } from '@metaledger/model';
import { heap } from '@metaledger/platform';
import type { Row } from '../columns/table';
import { versionOf } from '../columns/versions';
import { addComputed } from '../computing/computed-values';
import { RelatedRecords } from '../computing/related-records';
import type { Asker } from '../queries/asker';
import { Planning } from '../queries/planning';
import { hasId } from '../sql/comparison';
import { Selection } from '../sql/selection';
import { accessOf } from '../tables/member-tables';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { isQuickToAsk, noSuchRecord, rowById } from './by-id';
import { Expansion } from './expansion';
import { findRows } from './pages';
import { PAGE, type RecordQuery, type Showing } from './record-query';
import { Shown } from './showing';

export interface RecordPage {
  records: Row[];
  total: number;
  hasMore: boolean;
}

const LARGE_ROW_BYTES = 4096;

/** When a database refuses a value, what that means depends on what was asked of it. */
export const refusedAs =
  (reword: (message: string) => DataError) =>
  (error: unknown): never => {
    throw error instanceof DataError && error.code === 'VALIDATION_FAILED' ? reword(error.message) : error;
  };

/** Reads the records of served objects as one tenant sees them, on whichever datasource each object names. */
export class RecordReader {
  constructor(
    private readonly tables: Tables,
    private readonly asker: Asker,
  ) {}

  async find(name: string, query: RecordQuery): Promise<RecordPage> {
    const { tables, asker } = this;
    const definition = tables.served(name);
    const shown = new Shown(tables, asker, definition, query);
    const expansion = new Expansion(tables, asker);
    const finding = tables.use(definition, (table, connection, datasource) =>
      connection.run(async (db) => {
        const visit = { db, connection, datasource };
        const selection = shown.selection(table);
        const planning = new Planning(tables, asker, { definition, table, isAsked: true });
        const { rows, total } = await findRows({ visit, table, planning }, selection, query);
        if (rows.length > 0 && sizeOf(rows[0] ?? []) > LARGE_ROW_BYTES) heap.forWork.assertRoom();
        return { stored: shown.decode(selection, rows), total };
      }),
    );
    const { stored, total } = await finding.catch(refusedAs((message) => new DataError('INVALID_FILTER', message)));
    const records = await expansion.finish(await expansion.load(shown, stored), PAGE.bytes);
    return { records, total, hasMore: (query.offset ?? 0) + records.length < total };
  }

  async get(name: string, id: string, showing: Showing): Promise<{ record: Row; version: string }> {
    const { tables, asker } = this;
    const definition = tables.served(name);
    const shown = new Shown(tables, asker, definition, showing);
    const stored = await this.stored(definition, id, shown);
    const version = versionOf(stored, tables.isManaged(definition));
    if (shown.computed.fields.length + shown.expanded.size === 0) return { record: shown.narrowed(stored), version };
    const expansion = new Expansion(tables, asker);
    const [record = stored] = await expansion.finish(await expansion.load(shown, [stored]), PAGE.bytes);
    return { record, version };
  }

  /** Some fields of the records that have these ids, from their table as it is. */
  async withIds(definition: Definition, ids: string[], fields: readonly string[]): Promise<Row[]> {
    const { tables, asker } = this;
    const shown = new Shown(tables, asker, definition, { fields });
    const stored = await tables.visit(homeOf(definition), undefined, async (visit) => {
      const table = await tables.asItIs(visit, definition);
      if (!table.columns.has('id')) return [];
      const selection = shown.selection(table);
      return shown.decode(selection, await visit.db.rows(selection.query(hasId(table, ids)), PAGE.bytes));
    });
    const expansion = new Expansion(tables, asker);
    return expansion.finish(await expansion.load(shown, stored), PAGE.bytes);
  }

  /** A record with all its stored fields, and none that is computed. */
  stored(definition: Definition, id: string, shown?: Shown): Promise<Row> {
    const { name } = objectOf(definition);
    const finding = this.tables.use(definition, async (table, connection) => {
      // It refuses a field that is not there.
      shown?.selection(table);
      const selection = Selection.ofAll(table);
      const isPlain = isQuickToAsk(table) && isStorable(id);
      const cells = isPlain
        ? (await connection.lookUp(selection.queryById(id)))[0]
        : await connection.run((db) => rowById(db, table, selection, id));
      if (!cells) throw noSuchRecord(name, id);
      return selection.decode(cells);
    });
    return finding.catch(refusedAs(() => noSuchRecord(name, id)));
  }

  /** Adds the formulas and summaries to written records. In a batch whose values grow too large, the rest have null. */
  async complete(definition: Definition, records: readonly Row[]): Promise<void> {
    const object = objectOf(definition);
    const { computed } = new Shown(this.tables, this.asker, definition, {});
    if (accessOf(this.tables, definition)?.may('read') === false) return;
    if (computed.fields.length === 0) return;
    const done = await addComputed(new RelatedRecords(this.tables, this.asker), object, computed, records, PAGE.bytes);
    for (const record of records.slice(done)) for (const [name] of computed.fields) record[name] = null;
  }
}
