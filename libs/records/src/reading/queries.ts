import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import type { Cells, Db, Sql } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { isConcealed } from '@metaledger/model';
import { type Column, type Table, within } from '../columns/table';
import { hasId, valuesOf } from '../sql/comparison';
import { allOf, type ValueSql } from '../sql/conditions';
import type { Selection } from '../sql/selection';
import { columnFor, FilterCompiler } from './filter';

export interface RecordQuery {
  where?: unknown;
  /** Equality filters as a URL gives them. */
  equals?: Record<string, string>;
  fields?: readonly string[];
  orderBy?: readonly { field: string; order?: 'asc' | 'desc' }[];
  limit?: number;
  offset?: number;
}

export const PAGE = { usual: 100, largest: 1000, bytes: 8 * 1024 * 1024 };

/** The rows of a page, and how many match in all. It ends early, after the row that takes it past its size in bytes. */
export async function findRows(
  db: Db,
  table: Table,
  selection: Selection,
  query: RecordQuery,
): Promise<{ rows: Cells[]; total: number }> {
  const filters = new FilterCompiler(table);
  const where = allOf([
    filters.compile(query.where ?? {}),
    ...Object.entries(query.equals ?? {}).map(([name, text]) => filters.equalsText(name, text)),
  ]);
  const [limit, offset] = [Math.min(query.limit ?? PAGE.usual, PAGE.largest), query.offset ?? 0];
  const rest = sql`${ordering(table, query.orderBy ?? [])} limit ${limit} offset ${offset}`;
  const { rows, mayBeCut } = await selection.fetchWithin(db, PAGE.bytes, where, rest);
  // A page that is not full tells the total by itself.
  const isLast = !mayBeCut && rows.length < limit && (rows.length > 0 || offset === 0);
  return { rows, total: isLast ? offset + rows.length : await countRows(db, table, where) };
}

export const countRows = async (db: Db, table: Table, where: Sql): Promise<number> =>
  Number((await db.rows(sql`select count(*) from ${table.id} as t where ${within(table, where)}`))[0]?.[0]);

/** Nulls sort as the lowest values on every driver. The key breaks ties, or else every column, so pages never overlap. */
function ordering(table: Table, orderBy: NonNullable<RecordQuery['orderBy']>): Sql {
  const values = valuesOf(table);
  const direction = (order?: string): Sql => sql.raw(order === 'desc' ? 'desc' : 'asc');
  const asked = orderBy.flatMap(({ field, order }) => {
    const column = columnFor(table, field, 'INVALID_SORT');
    if (isConcealed(column.field) || column.storage === 'json' || column.shape === 'opaque')
      throw new DataError('INVALID_SORT', `Records cannot be sorted by the field ${quote(field)}: it has no order.`);
    const nulls = sql.raw(field === 'id' ? '' : order === 'desc' ? 'nulls last' : 'nulls first');
    return (column.parts ?? [column]).map((part) => sql`${values.key(table, part)} ${direction(order)} ${nulls}`);
  });
  const all = [...table.columns.values()].filter(({ field }) => !isConcealed(field));
  const ties = (table.hasUniqueId ? all.slice(0, 1) : all).flatMap((column) => column.parts ?? column);
  // SQLite can order whatever it holds, and its index serves only the column itself.
  const tieKey = (column: Column): Sql => (table.dialect.name === 'sqlite' ? column.id : values.key(table, column));
  const terms = [...asked, ...ties.map((column) => sql`${tieKey(column)} ${direction(orderBy.at(-1)?.order)}`)];
  return terms.length > 0 ? sql`order by ${sql.join(terms)}` : sql``;
}

export const noSuchRecord = (object: string, id: string): DataError =>
  new DataError('RECORD_NOT_FOUND', `${quote(object)} has no record ${quote(id)}.`);

/** The one row that has an id. An external table need not have a unique one, and then it names none of them. */
export async function rowById(
  db: Db,
  table: Table,
  selection: Selection,
  id: string,
  lock?: Parameters<ValueSql['lock']>[0],
): Promise<Cells> {
  const locking = lock && !table.isVirtual ? valuesOf(table).lock(lock) : sql``;
  const [row, other] = await db.rows(selection.query(hasId(table, [id]), sql`limit 2 ${locking}`));
  if (other)
    throw new DataError(
      'UNIQUE_VIOLATION',
      `Several rows of ${quote(table.object.name)} have the id ${quote(id)}, so it names none of them.`,
    );
  if (!row) throw noSuchRecord(table.object.name, id);
  return row;
}
