import type Database from 'better-sqlite3';
import { Kysely, sql, SqliteDialect } from 'kysely';
import { DataError, NotWritable, unavailable } from '@metaledger/common';
import { codeOf, loadSqlite, retryWhileBusy, SqliteMissing } from '@metaledger/databases';
import type { Connection, Db, Dialect, RemoteColumn, RemoteTable } from './connection';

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
  // An integer past 2^53 would lose digits as a number, and it may be an id. Only text and real columns hold none.
  read: (column, sqlType) =>
    /int/i.test(sqlType) || !/char|clob|text|real|floa|doub/i.test(sqlType)
      ? sql`iif(typeof(${column}) = 'integer' and ${column} not between -9007199254740991 and 9007199254740991, cast(${column} as text), ${column})`
      : column,

  async tables(db, _schemas, only) {
    const { rows } = await sql<{ name: string }>`
      select name from sqlite_schema
      where type in ('table', 'view') and ${only === undefined ? sql`true` : sql`name = ${only} collate nocase`}
      order by name`.execute(db);
    const tables: RemoteTable[] = [];
    for (const { name } of rows) {
      try {
        tables.push({ name, columns: await columnsOf(db, name) });
      } catch (error) {
        // A view may outlive its table, and a virtual table may lack its module. Neither should hide the others.
        if (only !== undefined || codeOf(error) !== 'SQLITE_ERROR') throw error;
      }
    }
    return tables;
  },
};

async function columnsOf(db: Db, table: string): Promise<RemoteColumn[]> {
  const { rows } = await sql<{ name: string; type: string; notnull: number; pk: number; hidden: number }>`
    select name, type, "notnull", pk, hidden from pragma_table_xinfo(${table}) where hidden <> 1 order by cid`.execute(
    db,
  );
  return rows.map(({ name, type, notnull, pk, hidden }) => ({
    name,
    sqlType: type.toLowerCase(),
    nullable: !notnull && !pk,
    primaryKey: pk > 0,
    generated: hidden > 1,
  }));
}

/** `create` is for a managed datasource. An external file is neither created nor switched to another journal mode. */
export async function openSqlite(file: string, mode: 'create' | 'write' | 'read'): Promise<Connection> {
  const database = await attempt(async () => {
    const Sqlite = await loadSqlite();
    const opened = new Sqlite(file, {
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
    return opened;
  });
  return connectSqlite(database, true);
}

export function connectSqlite(database: Database.Database, owned: boolean): Connection {
  const db: Db = new Kysely({ dialect: new SqliteDialect({ database }) });
  return {
    dialect,
    schema: 'main',
    run: (work) => attempt(() => work(db)),
    transaction: (_lock, work) =>
      attempt(() =>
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

const attempt = <Result>(work: () => Promise<Result>): Promise<Result> =>
  retryWhileBusy(work, BUSY_MS).catch((error: unknown) => {
    throw translate(error);
  });

function translate(error: unknown): DataError {
  if (error instanceof DataError) return error;
  if (error instanceof SqliteMissing) return unavailable(error.message);
  const [code, { message }] = [codeOf(error), error as Error];
  if (/_(UNIQUE|PRIMARYKEY)$/.test(code)) return new DataError('UNIQUE_VIOLATION', `${message}.`);
  if (/^SQLITE_(CONSTRAINT|MISMATCH|TOOBIG)/.test(code))
    return new DataError('VALIDATION_FAILED', `The database refused the values: ${message}.`, []);
  if (/^SQLITE_(FULL|READONLY|IOERR_WRITE)/.test(code)) return new NotWritable(`SQLite failed: ${message}.`);
  // SQLite's own messages name no path. Others may.
  return unavailable(code.startsWith('SQLITE_') ? `SQLite failed: ${message}.` : 'Its SQLite file cannot be opened.');
}
