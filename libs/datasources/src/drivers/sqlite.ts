import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { Kysely, sql, SqliteDialect } from 'kysely';
import { codeOf, DataError, unavailable } from '../errors';
import type { Connection, Db, Dialect, RemoteTable } from './connection';

const BUSY_MS = 3000;

const dialect: Dialect = {
  columnTypes: {
    text: 'text',
    number: 'real',
    boolean: 'integer',
    moment: 'text',
    json: 'text',
    password: 'text',
    secret: 'text',
  },
  ensureSchema: () => Promise.resolve(),
  async createIndex(db, { table, name, columns }) {
    await sql`create index if not exists ${sql.id(name)} on ${sql.id(table)} (${sql.join(columns)}, id)`.execute(db);
  },
  boolean: Number,
  instant: (column) => sql`strftime('%Y-%m-%dT%H:%M:%fZ', ${column})`,
  position: (column, part) => sql`instr(${column}, ${part})`,
  // An integer past 2^53 would lose digits as a number, and it may be an id.
  read: (column, sqlType) =>
    /int/i.test(sqlType)
      ? sql`iif(typeof(${column}) = 'integer' and ${column} not between -9007199254740991 and 9007199254740991, cast(${column} as text), ${column})`
      : column,

  async tables(db, _schemas, only) {
    const { rows } = await sql<{
      table: string;
      name: string;
      type: string;
      notnull: number;
      pk: number;
      hidden: number;
    }>`
      select t.name as "table", c.name, c.type, c."notnull", c.pk, c.hidden from sqlite_schema t, pragma_table_xinfo(t.name) c
      where t.type in ('table', 'view') and c.hidden <> 1 and ${only === undefined ? sql`true` : sql`t.name = ${only} collate nocase`}
      order by t.name, c.cid`.execute(db);
    const tables = new Map<string, RemoteTable>();
    for (const { table: name, ...column } of rows) {
      const table = tables.get(name) ?? { name, columns: [] };
      table.columns.push({
        name: column.name,
        sqlType: column.type.toLowerCase(),
        nullable: !column.notnull && !column.pk,
        primaryKey: column.pk > 0,
        generated: column.hidden > 1,
      });
      tables.set(name, table);
    }
    return [...tables.values()];
  },
};

/** `create` is for a managed datasource. Somebody else's file is neither created nor switched to another journal mode. */
export async function openSqlite(file: string, mode: 'create' | 'write' | 'read'): Promise<Connection> {
  const database = await patiently(() => {
    const opened = new Database(file, {
      timeout: 0,
      fileMustExist: mode !== 'create' && file !== ':memory:',
      readonly: mode === 'read' && file !== ':memory:',
    });
    try {
      if (mode === 'create') opened.pragma('journal_mode = WAL');
      opened.pragma('synchronous = FULL');
      opened.pragma('schema_version');
    } catch (error) {
      opened.close();
      throw error;
    }
    return Promise.resolve(opened);
  });
  return connectSqlite(database, true);
}

export function connectSqlite(database: Database.Database, owned: boolean): Connection {
  const db: Db = new Kysely({ dialect: new SqliteDialect({ database }) });
  return {
    dialect,
    schema: 'main',
    run: (work) => patiently(() => work(db)),
    transaction: (_lock, work) =>
      patiently(() =>
        db.connection().execute(async (session) => {
          await sql`begin immediate`.execute(session);
          try {
            const result = await work(session);
            await sql`commit`.execute(session);
            return result;
          } finally {
            if (database.inTransaction) database.exec('rollback');
          }
        }),
      ),
    // Taking the one connection waits for the work that is under way.
    close: () => (owned ? db.connection().execute(() => Promise.resolve(void database.close())) : Promise.resolve()),
  };
}

/** Waits for another process's lock without blocking the event loop, and translates any other failure. */
async function patiently<Result>(work: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + BUSY_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || performance.now() > deadline) throw translate(error);
    }
    await sleep(2);
  }
}

function translate(error: unknown): DataError {
  if (error instanceof DataError) return error;
  const [code, { message }] = [codeOf(error), error as Error];
  if (/_(UNIQUE|PRIMARYKEY)$/.test(code)) return new DataError('UNIQUE_VIOLATION', `${message}.`);
  if (/^SQLITE_(CONSTRAINT|MISMATCH|TOOBIG)/.test(code))
    return new DataError('VALIDATION_FAILED', `The database refused the values: ${message}.`, []);
  // SQLite's own messages name no path. Others may.
  return unavailable(code.startsWith('SQLITE_') ? `SQLite failed: ${message}.` : 'Its SQLite file cannot be opened.');
}
