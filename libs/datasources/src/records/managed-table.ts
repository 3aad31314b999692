import { hash } from 'node:crypto';
import type { ObjectBody } from '@metaledger/catalog';
import { sql } from 'kysely';
import type { Connection, Db, Storage } from '../drivers/connection';
import { unavailable } from '../errors';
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
 * transaction under one lock, so two nodes may run them at once.
 */
export function prepareManagedTable(connection: Connection, object: ObjectBody, mayAlter: boolean): Promise<Table> {
  const { dialect, schema } = connection;
  const name = physical(object.name);
  const id = tableId(schema, name);
  return connection.transaction('schema', async (db) => {
    if (mayAlter) await createTables(db, connection, name);
    const [[found], [registry]] = [
      await dialect.tables(db, [schema], name),
      await dialect.tables(db, [schema], COLUMNS),
    ];
    const existing = new Map(found?.columns.map((column) => [column.name, column.sqlType]));
    if (found && !/text|char/.test(existing.get('id') ?? '')) {
      throw unavailable(
        `It has a table "${name}" already, whose "id" is not text. Rename the object, or bind that table as an external one.`,
      );
    }
    const claims = registry
      ? (
          await sql<Claim>`select field, storage, name from ${tableId(schema, COLUMNS)} where object = ${object.name}`.execute(
            db,
          )
        ).rows
      : [];
    const columns = new Map<string, Column>();
    for (const [fieldName, field] of Object.entries(withSystemFields(object))) {
      const storage = storageOf(field);
      if (!storage) continue;
      const claimed = claims.find((claim) => claim.field === fieldName && claim.storage === storage)?.name;
      const isTaken = POSTGRES_OWN_COLUMNS.includes(fieldName) || claims.some((claim) => claim.field === fieldName);
      const column = claimed ?? physical(isTaken ? `${fieldName}$${storage}` : fieldName);
      if (!existing.has(column)) {
        if (!mayAlter) throw unavailable(`The table "${name}" lacks the column "${column}", and "autoMigrate" is off.`);
        await sql`alter table ${id} add column ${sql.id(column)} ${sql.raw(dialect.columnTypes[storage])}`.execute(db);
      }
      if (!claimed && mayAlter)
        await sql`insert into ${tableId(schema, COLUMNS)} values (${object.name}, ${fieldName}, ${storage}, ${column})`.execute(
          db,
        );
      columns.set(fieldName, {
        name: fieldName,
        field,
        storage,
        physical: column,
        id: sql.id(column),
        sqlType: existing.get(column) ?? dialect.columnTypes[storage],
      });
    }
    const table = { object, managed: true, dialect, schema, id, columns };
    if (mayAlter) await createIndexes(db, table, name);
    return table;
  });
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
