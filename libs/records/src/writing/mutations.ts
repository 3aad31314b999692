import { sql } from 'kysely';
import { v7 } from 'uuid';
import { fieldError, refusedByDatabase } from '@metaledger/databases';
import type { Db, Sql } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { isConcealed, OWNER } from '@metaledger/model';
import { encode } from '../columns/codec';
import type { Author } from '../columns/given-values';
import { type Column, isBlank, isGlobalKey, type Row, type Table, uniqueKeysOf, within } from '../columns/table';
import type { Values } from '../rules/value-checks';
import { assigning, storing } from '../sql/assignments';
import { comparison, hasId } from '../sql/comparison';
import { allOf } from '../sql/conditions';
import { Selection } from '../sql/selection';
import { belongsTo } from '../tables/table-part';
import { nextNumber } from './autonumber';
import { ownerOf } from './ownership';
import { inColumnsForm } from './sqlite-times';

/** Writers of unique values, and of a counter, take turns, so that each sees what the last one wrote. */
export function lockFor(
  { object, placement, columns, isDivided }: Table,
  batch: readonly Values[],
  creating: boolean,
): string | undefined {
  const keys = uniqueKeysOf(object).flat();
  // A row that is given to an organization meets that one's unique values.
  const unique = isDivided && !creating && keys.length > 0 ? [...keys, OWNER] : keys;
  const isWritten = (column: Column): boolean =>
    (creating && column.field.type === 'autonumber') ||
    (unique.includes(column.name) && batch.some((values) => values.has(column)));
  return [...columns.values()].some(isWritten) ? `records ${placement.table}` : undefined;
}

function stamped(table: Table, values: Values, stamps: Row): Values {
  const all = new Map(values);
  for (const [name, value] of Object.entries(stamps)) {
    const column = table.columns.get(name);
    if (column && ![...all.keys()].some(({ physical }) => physical === column.physical)) all.set(column, value);
  }
  return all;
}

/** One parameter for each physical column. */
async function parametersOf(db: Db, table: Table, values: Values): Promise<[Column, unknown][]> {
  const parameters = new Map<string, [Column, unknown]>();
  const keepsOwnTimes = !table.managed && table.dialect.name === 'sqlite';
  for (const [column, value] of values) {
    const encoded = encode(table, column, value);
    const isTime = keepsOwnTimes && column.storage === 'moment' && typeof encoded === 'string';
    parameters.set(column.physical, [column, isTime ? await inColumnsForm(db, table, column, encoded) : encoded]);
  }
  return [...parameters.values()];
}

/** A new record's values, with its id, its stamps and its autonumbers. */
export async function withGenerated(db: Db, table: Table, given: Values, { name, now }: Author): Promise<Values> {
  // An external table chooses its own keys, unless it has a plain text id with no default. Version 7 ids ascend with time.
  const key = table.columns.get('id');
  const isOurs = key?.physical.toLowerCase() === 'id' && ['text', 'uuid', 'any'].includes(key.shape) && !key.hasDefault;
  const id = isOurs ? { id: v7() } : {};
  const values = stamped(
    table,
    given,
    table.managed ? { ...id, created_at: now, created_by: name, updated_at: now, updated_by: name } : id,
  );
  for (const column of table.columns.values())
    if (table.managed && column.field.type === 'autonumber')
      values.set(column, await nextNumber(db, table, column, now));
  return values;
}

export async function insertRecord(db: Db, table: Table, values: Values): Promise<Row> {
  const parameters = storing(table, await parametersOf(db, table, values), true);
  const row =
    parameters.length === 0
      ? sql`default values`
      : sql`(${sql.join(parameters.map(([column]) => column))}) values (${sql.join(parameters.map(([, value]) => value))})`;
  return written(db, table, values, sql`insert into ${table.id} ${row}`);
}

/** The row must be there, and locked. */
export async function updateRecord(
  db: Db,
  table: Table,
  id: string,
  given: Values,
  { name, now }: Author,
): Promise<Row> {
  const values = stamped(table, given, table.managed ? { updated_at: now, updated_by: name } : {});
  const assignments = assigning(table, await parametersOf(db, table, values));
  return written(
    db,
    table,
    values,
    sql`update ${table.id} set ${assignments} where ${within(table, hasId(table, [id]))}`,
  );
}

async function written(db: Db, table: Table, values: Values, statement: Sql): Promise<Row> {
  const selection = Selection.ofAll(table);
  const [cells] = await db.rows(sql`${statement} returning ${selection.list}`);
  if (!cells) throw refusedByDatabase('a trigger or a policy passed over the row');
  const record = selection.decode(cells);
  const owner = table.rows?.organizationId;
  if (owner !== undefined && ownerOf(record)?.trimEnd() !== owner)
    throw refusedByDatabase(`its column ${quote(OWNER)} does not keep this organization's id as it is`);
  await assertUnique(db, table, values, record);
  return record;
}

/** Runs after the write, in its transaction. A key with a blank in it clashes with nothing. */
async function assertUnique(db: Db, table: Table, values: Values, record: Row): Promise<void> {
  for (const key of uniqueKeysOf(table.object)) {
    const columns = key.flatMap((name) => table.columns.get(name) ?? []);
    const isExempt = ({ field, name }: Column): boolean => isConcealed(field) || isBlank(record[name]);
    const owner = table.isDivided && !isGlobalKey(table.object, key) ? table.columns.get(OWNER) : undefined;
    if (![...columns, owner].some((column) => column && values.has(column)) || columns.some(isExempt)) continue;
    const same = columns.map((column) => comparison(table, column, '=', record[column.name]));
    if (owner) same.push(belongsTo(table, ownerOf(record)));
    const rows = await db.rows(sql`select 1 from ${table.id} where ${allOf(same)} limit 2`);
    const message = `Another record has the same ${key.map(quote).join(' and ')}.`;
    if (rows.length > 1) throw fieldError('UNIQUE_VIOLATION', [{ field: key[0] ?? '', code: 'unique', message }]);
  }
}
