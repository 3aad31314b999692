import { DataError } from '@metaledger/databases';
import { type Connection, sizeOf } from '@metaledger/datasources';
import { Pacer } from '@metaledger/platform';
import { textOfValue } from '../columns/codec';
import { isBlank, type Row, type Table } from '../columns/table';
import { addComputed } from '../computing/computed-values';
import { byId, RelatedRecords } from '../computing/related-records';
import type { Asker } from '../queries/asker';
import { Planning } from '../queries/planning';
import { QueryWriter } from '../sql/query-writer';
import { mayBeCut } from '../sql/selection';
import { objectOf, type Tables } from '../tables/tables';
import { isQuickToAsk } from './by-id';
import type { Shown } from './showing';

const MOST = { rows: 50_000, bytes: 32 * 1024 * 1024, idsInQuery: 1000 };

/** Some records, and for each expanded lookup the records that they name. */
export interface Loaded {
  shown: Shown;
  records: Row[];
  named: Map<string, Loaded>;
}

const tooMuch = (): DataError =>
  new DataError(
    'INVALID_FIELD',
    'The expanded records pass the limit of 50,000 records or 32 MiB. Ask for a smaller page, or for fewer of their fields.',
  );

function idsIn(records: readonly Row[], name: string): string[] {
  const ids = new Set<string>();
  for (const { [name]: value } of records)
    if (Array.isArray(value)) for (const id of value) ids.add(textOfValue(id));
    else if (!isBlank(value)) ids.add(textOfValue(value));
  return [...ids];
}

/** Loads the records of lookups: one query for each lookup, however many records name one. */
export class Expansion {
  private readonly left = { ...MOST };

  constructor(
    private readonly tables: Tables,
    private readonly asker: Asker,
  ) {}

  async load(shown: Shown, records: Row[]): Promise<Loaded> {
    const named = new Map<string, Loaded>();
    for (const [name, target] of shown.expanded) {
      const ids = idsIn(records, name);
      if (ids.length > this.left.rows) throw tooMuch();
      const found =
        ids.length === 0
          ? []
          : await this.tables.use(target.definition, (table, connection) => this.fetch(connection, table, target, ids));
      named.set(name, await this.load(target, found));
    }
    return { shown, records, named };
  }

  /**
   * Adds the formulas and summaries, and puts each named record in the place of its id. An id that names nothing which
   * the caller may see stays as it is. The list ends after the record that takes it past `mostBytes`.
   */
  async finish(loaded: Loaded, mostBytes: number): Promise<Row[]> {
    const { records, sizes } = await this.build(loaded, new RelatedRecords(this.tables, this.asker), mostBytes);
    let bytes = 0;
    const last = sizes.findIndex((size) => (bytes += size) >= mostBytes);
    if (bytes > mostBytes + MOST.bytes) throw tooMuch();
    return last < 0 ? records : records.slice(0, last + 1);
  }

  /** `sizes` has the bytes that each record gains by what is expanded in it. One record may stand in it many times. */
  private async build(
    { shown, records: all, named }: Loaded,
    related: RelatedRecords,
    mostBytes: number,
  ): Promise<{ records: Row[]; sizes: number[] }> {
    const { computed, definition } = shown;
    const done =
      computed.fields.length > 0
        ? await addComputed(related, objectOf(definition), computed, all, mostBytes)
        : all.length;
    const records = all.slice(0, done).map((record) => shown.narrowed(record));
    const sizes = records.map(() => 0);
    for (const [name, loaded] of named) {
      const inner = await this.build(loaded, related, MOST.bytes);
      if (inner.records.length < loaded.records.length) throw tooMuch();
      const byId = new Map(
        inner.records.map((record, at) => [
          textOfValue(record.id),
          { record, size: ownSize(record, loaded) + (inner.sizes[at] ?? 0) },
        ]),
      );
      records.forEach((record, at) => {
        const expand = (id: unknown): unknown => {
          const found = isBlank(id) ? undefined : byId.get(textOfValue(id));
          sizes[at] = (sizes[at] ?? 0) + (found?.size ?? 0);
          return found?.record ?? id;
        };
        const value = record[name];
        record[name] = Array.isArray(value) ? value.map(expand) : expand(value);
      });
    }
    return { records, sizes };
  }

  private async fetch(connection: Connection, table: Table, shown: Shown, ids: string[]): Promise<Row[]> {
    const { definition } = shown;
    const pacer = new Pacer();
    const selection = shown.selection(table);
    const { rows: all } = new Planning(this.tables, this.asker, { definition, table });
    const records: Row[] = [];
    for (let at = 0; at < ids.length && table.columns.has('id'); at += MOST.idsInQuery) {
      const { bytes } = this.left;
      const query = all.query(byId(all, ids.slice(at, at + MOST.idsInQuery)), { limit: this.left.rows + 1 });
      const statement = table.dialect.compile(selection.within(bytes, new QueryWriter(table), query));
      const rows = await (isQuickToAsk(table)
        ? connection.lookUp(statement, bytes)
        : connection.run((db) => db.rows(statement, bytes)));
      if (mayBeCut(rows, bytes) || (this.left.rows -= rows.length) < 0) throw tooMuch();
      for (const cells of rows) this.left.bytes -= sizeOf(cells);
      records.push(...shown.decode(selection, rows));
      if (pacer.isDue) await pacer.pause();
    }
    return records;
  }
}

/** About how long a record is as JSON, without what is expanded in it. */
function ownSize(record: Row, { named }: Loaded): number {
  let size = 0;
  for (const name in record) {
    const value = record[name];
    size +=
      name.length +
      (typeof value === 'string'
        ? value.length
        : value && typeof value === 'object' && !named.has(name)
          ? JSON.stringify(value).length
          : 16);
  }
  return size;
}
