import { sql } from 'kysely';
import { v7 } from 'uuid';
import type { Placement } from '@metaledger/catalog';
import { fieldError, refusedByDatabase } from '@metaledger/databases';
import type { Db, Sql } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { isConcealed, OWNER } from '@metaledger/model';
import { encode } from '../columns/codec';
import { TOO_LONG, wasRounded } from '../columns/exact-values';
import type { Author } from '../columns/given-values';
import { type Column, isBlank, isGlobalKey, ownerOfRows, type Row, type Table, uniqueKeysOf } from '../columns/table';
import { timeAfter } from '../columns/versions';
import type { Values } from '../rules/value-checks';
import { assigning, storing } from '../sql/assignments';
import { hasId, holdsSame } from '../sql/comparison';
import { allOf } from '../sql/conditions';
import { belongsTo, within } from '../sql/scope';
import { idsOf, Selection } from '../sql/selection';
import { numberedColumns, Series } from './autonumber';
import { ownerOf } from './ownership';
import { inColumnsForm } from './sqlite-times';

/** Writers of unique values, and of a counter, take turns, so that each sees what the last one wrote. */
export function needsTurn({ object, columns, isDivided }: Table, batch: readonly Values[], creating: boolean): boolean {
  const keys = uniqueKeysOf(object).flat();
  // A row that is given to an organization meets that one's unique values.
  const unique = isDivided && !creating && keys.length > 0 ? [...keys, OWNER] : keys;
  const isWritten = (column: Column): boolean =>
    (creating && column.field.type === 'autonumber') ||
    ((unique.includes(column.name) || column.field.type === 'autonumber') &&
      batch.some((values) => values.has(column)));
  return [...columns.values()].some(isWritten);
}

export const lockOf = ({ table }: Placement): string => `records ${table}`;

function stamped(table: Table, values: Values, stamps: Row): Values {
  const all = new Map(values);
  const given = new Set(Array.from(values.keys(), ({ physical }) => physical));
  for (const [name, value] of Object.entries(stamps)) {
    const column = table.columns.get(name);
    if (column && value !== undefined && !given.has(column.physical)) all.set(column, value);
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
  const isOurs =
    key?.physical.toLowerCase() === 'id' &&
    ['text', 'uuid', 'any'].includes(key.shape) &&
    !key.hasDefault &&
    key.trigger !== 'assigns';
  const id = isOurs ? v7() : undefined;
  const values = stamped(
    table,
    given,
    table.managed ? { id, created_at: now, created_by: name, updated_at: now, updated_by: name } : { id },
  );
  for (const column of numberedColumns(table))
    if (!values.has(column)) values.set(column, await new Series(db, table, column, values).next(now));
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
  { id, previous }: { id: string; previous: Row },
  given: Values,
  { name, now }: Author,
): Promise<Row> {
  const update = async (changes: Values, step: number): Promise<Row> => {
    const time = isStamped(table) && { updated_at: timeAfter(previous.updated_at, now, step) };
    const values = stamped(table, changes, { ...time, ...(table.managed && { updated_by: name }) });
    const assignments = assigning(table, await parametersOf(db, table, values));
    return written(
      db,
      table,
      values,
      sql`update ${table.id} set ${assignments} where ${within(table, hasId(table, [id]))}`,
    );
  };
  const record = await update(given, 1);
  // An external column may keep only whole seconds.
  return isStamped(table) && record.updated_at === previous.updated_at ? update(new Map(), 1000) : record;
}

/** An external table's `updated_at` is kept up too, since `If-Match` may rest on it. */
function isStamped({ managed, isVirtual, columns }: Table): boolean {
  const column = columns.get('updated_at');
  return managed || (!isVirtual && column?.field.type === 'datetime' && !column.generated && column.shape !== 'date');
}

async function written(db: Db, table: Table, values: Values, statement: Sql): Promise<Row> {
  const selection = Selection.ofAll(table);
  const [cells] = await db.rows(sql`${statement} returning ${selection.list()}`);
  if (!cells) throw refusedByDatabase('a trigger or a policy passed over the row');
  const returned = selection.decode(cells);
  const owner = ownerOfRows(table);
  if (owner !== undefined && ownerOf(returned)?.trimEnd() !== owner)
    throw refusedByDatabase(`its column ${quote(OWNER)} does not keep this organization's id as it is`);
  if (!table.managed) assertKept(values, returned);
  // A trigger may have gone on to change the row.
  const [again] = table.managed || !table.hasUniqueId ? [] : await selection.fetch(db, hasId(table, idsOf([returned])));
  await assertUnique(db, table, values, again ?? returned);
  return again ?? returned;
}

function assertKept(values: Values, record: Row): void {
  const flaws = [...values].flatMap(([column, value]) =>
    wasRounded(column, value, record[column.name])
      ? { field: column.name, code: TOO_LONG.code, message: `${quote(column.name)} ${TOO_LONG.message}.` }
      : [],
  );
  if (flaws.length > 0) throw fieldError('VALIDATION_FAILED', flaws);
}

/** Runs after the write, in its transaction. A key with a blank in it clashes with nothing. */
async function assertUnique(db: Db, table: Table, values: Values, record: Row): Promise<void> {
  for (const key of uniqueKeysOf(table.object)) {
    const columns = key.flatMap((name) => table.columns.get(name) ?? []);
    const isExempt = ({ field, name }: Column): boolean => isConcealed(field) || isBlank(record[name]);
    const owner = table.isDivided && !isGlobalKey(table.object, key) ? table.columns.get(OWNER) : undefined;
    if (![...columns, owner].some((column) => column && values.has(column)) || columns.some(isExempt)) continue;
    const same = columns.map((column) => holdsSame(table, column, record[column.name]));
    if (owner) same.push(belongsTo(table, ownerOf(record)));
    const rows = await db.rows(sql`select 1 from ${table.id} where ${allOf(same)} limit 2`);
    const message = `Another record has the same ${key.map(quote).join(' and ')}.`;
    if (rows.length > 1) throw fieldError('UNIQUE_VIOLATION', [{ field: key[0] ?? '', code: 'unique', message }]);
  }
}
