import { sql } from 'kysely';
import { v7 } from 'uuid';
import { quote } from '@metaledger/catalog';
import { DataError, fieldError } from '@metaledger/common';
import type { Db, Row } from '@metaledger/datasources';
import { allOf, comparison } from '../reading/comparison';
import { hasId, selection } from '../reading/queries';
import { decodeRow, encode } from '../tables/codec';
import { COUNTERS } from '../tables/managed-table';
import { type Column, isConcealed, type Table, tableId, uniqueKeysOf } from '../tables/table';
import type { Author, Values } from './validation';

/** Writers of a table with unique fields take turns, so that each sees what the last one wrote. */
export const lockFor = ({ object }: Table): string | undefined =>
  uniqueKeysOf(object).length > 0 ? `records ${object.name}` : undefined;

function stamped(table: Table, values: Values, stamps: Row): Values {
  const all = new Map(values);
  for (const [name, value] of Object.entries(stamps)) {
    const column = table.columns.get(name);
    if (column && ![...all.keys()].some(({ physical }) => physical === column.physical)) all.set(column, value);
  }
  return all;
}

/** An external table need not have a unique id. The caller's transaction undoes the write. */
function assertOneAtMost({ object }: Table, rows: readonly unknown[]): void {
  if (rows.length > 1)
    throw new DataError('UNIQUE_VIOLATION', `Several rows of ${quote(object.name)} have that id, so none was changed.`);
}

export async function insertRecord(db: Db, table: Table, given: Values, { name, now }: Author): Promise<Row> {
  // An external table chooses its own keys, unless it is a plain text id. Version 7 ids ascend with time.
  const key = table.columns.get('id');
  const id = key?.storage === 'text' && key.physical.toLowerCase() === 'id' ? { id: v7() } : {};
  const values = stamped(
    table,
    given,
    table.managed ? { ...id, created_at: now, created_by: name, updated_at: now, updated_by: name } : id,
  );
  for (const column of table.columns.values()) {
    if (table.managed && column.field.type === 'autonumber')
      values.set(column, await nextNumber(db, table, column, now));
  }
  const columns = [...table.columns.values()];
  const distinct = [...new Map([...values].map((entry) => [entry[0].physical, entry])).values()];
  const row =
    distinct.length === 0
      ? sql`default values`
      : sql`(${sql.join(distinct.map(([column]) => column.id))}) values (${sql.join(distinct.map(([column, value]) => encode(table, column, value)))})`;
  const { rows } = await sql<Row>`insert into ${table.id} ${row} returning ${selection(table, columns)}`.execute(db);
  const record = decodeRow(columns, rows[0] ?? {});
  await assertUnique(db, table, values, record);
  return record;
}

export async function updateRecord(
  db: Db,
  table: Table,
  id: string,
  given: Values,
  { name, now }: Author,
): Promise<Row | undefined> {
  const values = stamped(table, given, table.managed ? { updated_at: now, updated_by: name } : {});
  const columns = [...table.columns.values()];
  const assignments = [...values].map(([column, value]) => sql`${column.id} = ${encode(table, column, value)}`);
  const statement =
    assignments.length > 0
      ? sql<Row>`update ${table.id} set ${sql.join(assignments)} where ${hasId(table, id)} returning ${selection(table, columns)}`
      : sql<Row>`select ${selection(table, columns)} from ${table.id} where ${hasId(table, id)}`;
  const { rows } = await statement.execute(db);
  assertOneAtMost(table, rows);
  const record = rows[0] && decodeRow(columns, rows[0]);
  if (record) await assertUnique(db, table, values, record);
  return record;
}

export async function deleteRecord(db: Db, table: Table, id: string): Promise<void> {
  assertOneAtMost(table, (await sql`delete from ${table.id} where ${hasId(table, id)} returning 1`.execute(db)).rows);
}

/** Runs after the write, in its transaction. As in SQL, a key with a null in it clashes with nothing. */
async function assertUnique(db: Db, table: Table, written: Values, record: Row): Promise<void> {
  for (const key of uniqueKeysOf(table.object)) {
    const columns = key.flatMap((name) => table.columns.get(name) ?? []);
    if (
      !columns.some((column) => written.has(column)) ||
      columns.some((column) => isConcealed(column) || record[column.name] === null)
    )
      continue;
    const same = columns.map((column) => comparison(table, column, '=', record[column.name]));
    const { rows } = await sql`select 1 as found from ${table.id} where ${allOf(same)} limit 2`.execute(db);
    const message = `Another record has the same ${key.map(quote).join(' and ')}.`;
    if (rows.length > 1)
      throw fieldError(
        'UNIQUE_VIOLATION',
        key.slice(0, 1).map((field) => ({ field, code: 'unique', message })),
      );
  }
}

/** `autonumberFormat` may hold `{0000}` for the padded number, and `{YYYY}`, `{MM}` and `{DD}`. */
async function nextNumber(db: Db, { schema, object }: Table, { name, field }: Column, now: string): Promise<string> {
  const { rows } = await sql<{ last: number }>`
    insert into ${tableId(schema, COUNTERS)} as counter values (${object.name}, ${name}, 1)
    on conflict (object, field) do update set last = counter.last + 1 returning last`.execute(db);
  const format = field.autonumberFormat ?? '';
  const [year = '', month = '', day = ''] = now.slice(0, 10).split('-');
  return (/\{0+\}/.test(format) ? format : `${format}{0}`)
    .replace(/\{(0+)\}/g, (_, zeros: string) => String(rows[0]?.last).padStart(zeros.length, '0'))
    .replace(/\{[YMD]+\}/g, (token) =>
      token.slice(1, -1).replace('YYYY', year).replace('YY', year.slice(2)).replace('MM', month).replace('DD', day),
    );
}
