import { type RawBuilder, sql } from 'kysely';
import { quote } from '@metaledger/catalog';
import { DataError } from '@metaledger/common';
import type { Db, Row } from '@metaledger/datasources';
import { aliasAt, decodeRow } from '../tables/codec';
import { type Column, isConcealed, isUntypedText, type Table } from '../tables/table';
import { allOf, type Condition } from './comparison';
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

export interface RecordPage {
  records: Row[];
  total: number;
  hasMore: boolean;
}

export const PAGE = { usual: 100, largest: 1000 };

export const selection = ({ dialect }: Table, columns: readonly Column[]): RawBuilder<unknown> =>
  sql.join(columns.map(({ id, sqlType }, at) => sql`${dialect.read(id, sqlType)} as ${sql.id(aliasAt(at))}`));

export async function selectRows(
  db: Db,
  table: Table,
  columns: readonly Column[],
  where: Condition,
  rest: RawBuilder<unknown> = sql``,
): Promise<Row[]> {
  // Qualifying by this alias keeps a column called `c0` apart from the one selected under that name.
  const { rows } =
    await sql<Row>`select ${selection(table, columns)} from ${table.id} as t where ${where} ${rest}`.execute(db);
  return rows.map((row) => decodeRow(columns, row));
}

export async function findPage(db: Db, table: Table, query: RecordQuery): Promise<RecordPage> {
  const filters = new FilterCompiler(table);
  const where = allOf([
    filters.compile(query.where ?? {}),
    ...Object.entries(query.equals ?? {}).map(([name, text]) => filters.equalsText(name, text)),
  ]);
  const [limit, offset] = [Math.min(query.limit ?? PAGE.usual, PAGE.largest), query.offset ?? 0];
  const records = await selectRows(
    db,
    table,
    selected(table, query.fields),
    where,
    sql`${ordering(table, query.orderBy ?? [])} limit ${limit} offset ${offset}`,
  );
  // A page that is not full tells the total by itself.
  const isLast = records.length < limit && (records.length > 0 || offset === 0);
  const total = isLast
    ? offset + records.length
    : Number(
        (await sql<{ total: unknown }>`select count(*) as total from ${table.id} as t where ${where}`.execute(db))
          .rows[0]?.total,
      );
  return { records, total, hasMore: offset + records.length < total };
}

function selected(table: Table, fields: readonly string[] | undefined): Column[] {
  if (!fields?.length) return [...table.columns.values()];
  return [...new Set([...(table.columns.has('id') ? ['id'] : []), ...fields])].map((name) =>
    columnFor(table, name, 'INVALID_FIELD'),
  );
}

/** Nulls sort as the lowest values on every driver. The id breaks ties, so that pages never overlap. */
function ordering(table: Table, orderBy: NonNullable<RecordQuery['orderBy']>): RawBuilder<unknown> {
  const terms = [...orderBy, ...(table.columns.has('id') ? [{ field: 'id', order: orderBy.at(-1)?.order }] : [])].map(
    ({ field, order }) => {
      const column = columnFor(table, field, 'INVALID_SORT');
      if (isConcealed(column) || column.storage === 'json')
        throw new DataError('INVALID_SORT', `Records cannot be sorted by the field ${quote(field)}.`);
      const nulls = field === 'id' ? '' : order === 'desc' ? 'nulls last' : 'nulls first';
      return sql`t.${column.id} ${sql.raw(order === 'desc' ? 'desc' : 'asc')} ${sql.raw(nulls)}`;
    },
  );
  return terms.length > 0 ? sql`order by ${sql.join(terms)}` : sql``;
}

/** The condition that picks one record. An id that its column cannot hold picks none. */
export function hasId(table: Table, id: string): Condition {
  const column = table.columns.get('id');
  if (!column)
    throw new DataError(
      'RECORD_NOT_FOUND',
      `The table of ${quote(table.object.name)} has no single key, so its records have no ids.`,
    );
  if (isUntypedText(table, column) && /^(0|-?[1-9]\d{0,18})$/.test(id))
    return sql`${column.id} in (${id}, cast(${id} as integer))`;
  return fitsKey(column, id) ? sql`${column.id} = ${id}` : sql`1 = 0`;
}

function fitsKey({ storage, sqlType }: Column, id: string): boolean {
  if (sqlType === 'uuid') return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(id);
  if (storage !== 'number') return !id.includes('\0');
  return (/int/.test(sqlType) ? /^-?\d{1,19}$/ : /^-?\d{1,30}(\.\d+)?$/).test(id);
}
