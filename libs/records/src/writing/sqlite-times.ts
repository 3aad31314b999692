import { sql } from 'kysely';
import { type Db, isoTimeOf, julianDayOf, unitOf } from '@metaledger/datasources';
import type { Column, Table } from '../columns/table';

const ROWS_SAMPLED = 100;

/** SQLite has no type for a time. A new one is written as the column's others are, since its owner will expect that. */
export async function inColumnsForm(db: Db, table: Table, column: Column, iso: string): Promise<unknown> {
  const { id } = column;
  const rows = await db.rows(
    sql`select ${id} from (select ${id} from ${table.id} limit ${ROWS_SAMPLED}) where ${id} is not null limit 1`,
  );
  const sample = rows[0]?.[0] ?? (column.shape === 'integer' ? 0 : null);
  const exact = isoTimeOf(iso);
  if (exact === undefined || sample === null) return iso;
  if (typeof sample === 'string')
    return /^\d{4}-\d\d-\d\d \d/.test(sample) ? exact.replace('T', ' ').replace(/(\.000)?Z$/, '') : iso;
  const unit = unitOf(sample);
  const micros = Date.parse(`${exact.slice(0, 19)}Z`) * 1000 + Number(exact.slice(20, -1).padEnd(6, '0').slice(0, 6));
  const number = unit === 'julian' ? julianDayOf(micros / 1000) : micros / (1e6 / unit);
  // A number is read by its size, so one that would be misread is written as text.
  if (isoTimeOf(number) !== exact) return iso;
  return Number.isInteger(number) ? BigInt(number) : number;
}
