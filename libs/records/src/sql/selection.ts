import { type CompiledQuery, sql } from 'kysely';
import { type Cells, type Db, sizeOf, type Sql } from '@metaledger/datasources';
import type { Query } from '@metaledger/model';
import { decode, textOfValue } from '../columns/codec';
import { joinId } from '../columns/record-ids';
import type { Column, Row, Table } from '../columns/table';
import { qualified } from './aliases';
import { aliasAt } from './conditions';
import { valuesOf } from './dialects';
import type { QueryWriter } from './query-writer';
import { within } from './scope';

/** Some columns of a table: how to select them, and how to make records of the rows. */
export class Selection {
  private readonly lists = new Map<string | undefined, Sql>();
  private readonly stored: readonly Column[];
  private byId?: CompiledQuery;

  constructor(
    private readonly table: Table,
    readonly columns: readonly Column[],
  ) {
    this.stored = columns.flatMap((column) => column.parts ?? column);
  }

  /** It has no parameters, so it is written once. */
  list(alias?: string): Sql {
    const { table } = this;
    const read = (column: Column, at: number): Sql =>
      sql`${valuesOf(table).read(alias === undefined ? column : qualified(table, column, alias))} as ${sql.id(aliasAt(at))}`;
    const list =
      this.lists.get(alias) ??
      sql.raw(table.dialect.compile(this.stored.length > 0 ? sql.join(this.stored.map(read)) : sql`1`).sql);
    this.lists.set(alias, list);
    return list;
  }

  static ofAll(table: Table): Selection {
    const selection = wholeRows.get(table) ?? new Selection(table, [...table.columns.values()]);
    wholeRows.set(table, selection);
    return selection;
  }

  /** The id, if the table has one, and those of the named fields that are stored. */
  static of(table: Table, names: Iterable<string>): Selection {
    return new Selection(
      table,
      [...new Set(['id', ...names])].flatMap((name) => table.columns.get(name) ?? []),
    );
  }

  query(where: Sql, rest: Sql = sql``): Sql {
    return sql`select ${this.list()} from ${this.table.id} as t where ${within(this.table, where)} ${rest}`;
  }

  /** For a managed table, whose ids are plain text. */
  queryById(id: string): CompiledQuery {
    this.byId ??= this.table.dialect.compile(this.query(sql`id = ${id}`));
    return { ...this.byId, parameters: this.byId.parameters.with(0, id) };
  }

  async fetch(db: Db, where: Sql, rest?: Sql): Promise<Row[]> {
    return (await db.rows(this.query(where, rest))).map((cells) => this.decode(cells));
  }

  /** A query's rows with these columns. It ends after the row that passes a size. */
  within(mostBytes: number, writer: QueryWriter, query: Query): Sql {
    return valuesOf(this.table).withinBytes(writer.select(query, this.list(query.from.alias)), this.stored, mostBytes);
  }

  /** A record of nulls, with room for more fields. V8 makes a slow dictionary of an object that grows key by key. */
  blank(more: readonly string[] = []): Row {
    return Object.fromEntries([...this.columns.map(({ name }) => name), ...more].map((name) => [name, null]));
  }

  decode(cells: Cells, blank?: Row): Row {
    const record: Row = { ...blank };
    let at = 0;
    const next = (column: Column): unknown => decode(this.table, column, cells[at++] ?? null);
    for (const column of this.columns)
      record[column.name] = column.parts ? joinId(column.parts.map(next)) : next(column);
    return record;
  }

  /** A column's value as the database gave it. */
  cellOf(cells: Cells, column: Column): Cells[number] {
    return cells[this.stored.indexOf(column)] ?? null;
  }
}

const wholeRows = new WeakMap<Table, Selection>();

export const idsOf = (rows: readonly Row[]): string[] => rows.map(({ id }) => textOfValue(id));

/** It errs on the side of yes, since a character may be three bytes. */
export const mayBeCut = (rows: readonly Cells[], mostBytes: number): boolean =>
  rows.reduce((bytes, cells) => bytes + sizeOf(cells), 0) * 3 >= mostBytes;
