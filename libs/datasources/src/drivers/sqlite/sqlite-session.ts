import type Database from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { type Cells, sizeOf } from '../connection';
import { addFunctions, cellOf } from './sqlite-functions';

export interface Statement {
  sql: string;
  parameters: readonly unknown[];
  mostBytes?: number;
}

export interface SqliteFile {
  file: string;
  /** `create` is for a managed datasource. An external file is neither created nor switched to another journal mode. */
  mode: 'create' | 'write' | 'read';
}

export function openFile(Sqlite: typeof Database, { file, mode }: SqliteFile): Database.Database {
  const isFile = file !== ':memory:';
  const database = new Sqlite(file, {
    timeout: 0,
    fileMustExist: mode !== 'create' && isFile,
    readonly: mode === 'read' && isFile,
  });
  try {
    if (mode === 'create') database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    database.pragma('schema_version');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Runs statements on one connection, in whichever process has it. */
export class SqliteSession {
  private readonly prepared = new LRUCache<string, Database.Statement>({
    maxSize: 1_000_000,
    sizeCalculation: (_, sql) => sql.length + 1000,
  });

  constructor(readonly database: Database.Database) {
    addFunctions(database);
  }

  run({ sql, parameters, mostBytes }: Statement): Cells[] {
    // A failure may have ended the transaction already.
    if (sql === 'rollback' && !this.database.inTransaction) return [];
    const statement = this.prepare(sql);
    if (!statement.reader) {
      statement.run(parameters);
      return [];
    }
    if (mostBytes === undefined) return (statement.all(parameters) as unknown[][]).map((row) => row.map(cellOf));
    const rows: Cells[] = [];
    let bytes = 0;
    for (const row of statement.iterate(parameters) as Iterable<unknown[]>) {
      const cells = row.map(cellOf);
      rows.push(cells);
      if ((bytes += sizeOf(cells)) >= mostBytes) break;
    }
    return rows;
  }

  private prepare(sql: string): Database.Statement {
    let statement = this.prepared.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.prepared.set(sql, statement.reader ? statement.raw().safeIntegers() : statement);
    }
    return statement;
  }
}
