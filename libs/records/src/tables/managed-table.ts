import { hash } from 'node:crypto';
import { sql } from 'kysely';
import type { ObjectBody } from '@metaledger/catalog';
import { NotWritable, unavailable } from '@metaledger/common';
import type { Connection, Db, Storage } from '@metaledger/datasources';
import { type Column, isLookup, storageOf, type Table, tableId, uniqueKeysOf, withSystemFields } from './table';

/** Which column keeps a field's values in each storage. It is why a retyped field's values come back. */
const COLUMNS = '_metaledger_columns';
export const COUNTERS = '_metaledger_counters';
const LONGEST_NAME = 63;
const LONG_TEXT = ['textarea', 'markdown', 'html', 'richtext', 'code', 'signature'];
const POSTGRES_OWN_COLUMNS = ['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid'];

const digest = (text: string): string => hash('sha256', text).slice(0, 16);

/** PostgreSQL would cut a long name short, and two could become one. No name of a user's holds a `$`. */
const physical = (name: string): string =>
  name.length <= LONGEST_NAME ? name : `${name.slice(0, LONGEST_NAME - 17)}$${digest(name)}`;

interface Claim {
  field: string;
  storage: Storage;
  name: string;
}

/**
 * Brings a table up to its object by steps that only add, and returns where each field is. The steps are one
 * transaction under one lock, so two nodes may run them at once. A database that cannot be written is read as it is.
 */
export async function prepareManagedTable(
  connection: Connection,
  object: ObjectBody,
  mayAlter: boolean,
): Promise<Table> {
  try {
    return await connection.transaction('schema', (db) => (mayAlter ? migrated : complete)(db, connection, object));
  } catch (error) {
    if (!(error instanceof NotWritable)) throw error;
    return connection.run((db) => asItIs(db, connection, object, error));
  }
}

interface Inspection {
  table: Table;
  exists: boolean;
  /** The columns that the table lacks, and those that the registry does not list. */
  absent: Column[];
  unclaimed: Column[];
}

async function inspect(db: Db, { dialect, schema }: Connection, object: ObjectBody): Promise<Inspection> {
  const name = physical(object.name);
  const [[found], [registry]] = [await dialect.tables(db, [schema], name), await dialect.tables(db, [schema], COLUMNS)];
  const existing = new Map(found?.columns.map((column) => [column.name, column.sqlType]));
  if (found && !/text|char/.test(existing.get('id') ?? '')) {
    throw unavailable(
      `It has a table "${name}" already, whose "id" is not text. Rename the object, or bind that table as an external one.`,
    );
  }
  const listed = sql<Claim>`select field, storage, name from ${tableId(schema, COLUMNS)} where object = ${object.name}`;
  const claims = registry ? (await listed.execute(db)).rows : [];
  const [columns, unclaimed] = [new Map<string, Column>(), [] as Column[]];
  for (const [fieldName, field] of Object.entries(withSystemFields(object))) {
    const storage = storageOf(field);
    if (!storage) continue;
    const claimed = claims.find((claim) => claim.field === fieldName && claim.storage === storage)?.name;
    const isTaken = POSTGRES_OWN_COLUMNS.includes(fieldName) || claims.some((claim) => claim.field === fieldName);
    const place = claimed ?? physical(isTaken ? `${fieldName}$${storage}` : fieldName);
    const sqlType = existing.get(place) ?? dialect.columnTypes[storage];
    const column = { name: fieldName, field, storage, physical: place, id: sql.id(place), sqlType };
    columns.set(fieldName, column);
    if (!claimed) unclaimed.push(column);
  }
  return {
    table: { object, managed: true, dialect, schema, id: tableId(schema, name), columns },
    exists: found !== undefined,
    absent: [...columns.values()].filter((column) => !existing.has(column.physical)),
    unclaimed,
  };
}

async function migrated(db: Db, connection: Connection, object: ObjectBody): Promise<Table> {
  await createTables(db, connection, physical(object.name));
  const { table, absent, unclaimed } = await inspect(db, connection, object);
  for (const { id, sqlType } of absent)
    await sql`alter table ${table.id} add column ${id} ${sql.raw(sqlType)}`.execute(db);
  for (const column of unclaimed) {
    const claim = sql.join([object.name, column.name, column.storage, column.physical]);
    await sql`insert into ${tableId(table.schema, COLUMNS)} values (${claim})`.execute(db);
  }
  await createIndexes(db, table, physical(object.name));
  return table;
}

async function complete(db: Db, connection: Connection, object: ObjectBody): Promise<Table> {
  const { table, absent } = await inspect(db, connection, object);
  if (!absent[0]) return table;
  throw unavailable(
    `The table "${physical(object.name)}" lacks the column "${absent[0].physical}", and "autoMigrate" is off.`,
  );
}

/** A column that was never added holds only nulls, and a table that was never made holds no records. */
async function asItIs(db: Db, connection: Connection, object: ObjectBody, notWritable: Error): Promise<Table> {
  const { table, exists, absent } = await inspect(db, connection, object);
  if (absent.length === 0) return table;
  const nulls = sql.join(
    absent.map(({ id, sqlType }) => sql`cast(null as ${sql.raw(sqlType.replace(/ collate .*/, ''))}) as ${id}`),
  );
  const id = exists ? sql`(select *, ${nulls} from ${table.id})` : sql`(select ${nulls} where false)`;
  return { ...table, id, notWritable };
}

async function createTables(db: Db, { dialect, schema }: Connection, name: string): Promise<void> {
  await dialect.ensureSchema(db, schema);
  await sql`create table if not exists ${tableId(schema, COLUMNS)} (object text, field text, storage text, name text not null, primary key (object, field, storage))`.execute(
    db,
  );
  await sql`create table if not exists ${tableId(schema, COUNTERS)} (object text, field text, last integer not null, primary key (object, field))`.execute(
    db,
  );
  const key = sql.id(`_metaledger_key_${digest(name)}`);
  await sql`create table if not exists ${tableId(schema, name)} (id ${sql.raw(dialect.columnTypes.text)} not null constraint ${key} primary key)`.execute(
    db,
  );
}

/**
 * No index is unique: it could not be taken back without a drop, so writes check uniqueness themselves.
 * Each ends with the id, which is the last term of every sort, so a filtered page reads no more rows than it returns.
 */
async function createIndexes(db: Db, { object, dialect, schema, columns }: Table, tableName: string): Promise<void> {
  const lookups = Object.entries(object.fields).flatMap(([name, field]) => (isLookup(field) ? [[name]] : []));
  for (const names of [...(object.indexes ?? []).map(({ fields }) => fields), ...uniqueKeysOf(object), ...lookups]) {
    const indexed = names
      .flatMap((name) => (name === 'id' ? [] : (columns.get(name) ?? [])))
      .filter(({ storage }) => storage !== 'json');
    if (indexed.length === 0) continue;
    const index = `_metaledger_index_${digest(JSON.stringify([tableName, indexed.map(({ name, storage }) => [name, storage])]))}`;
    await dialect.createIndex(db, {
      schema,
      table: tableName,
      name: index,
      columns: indexed.map(({ id }) => id),
      mayBeLong: indexed.some(({ field }) => LONG_TEXT.includes(field.type)),
    });
  }
}
