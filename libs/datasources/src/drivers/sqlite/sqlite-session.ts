import type Database from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { type Cells, sizeOf } from '../connection';
import { canonicalJson, jsonOf, sortableTime } from '../stored-values';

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

/** An integer that a double cannot hold becomes a string, and a blob becomes base64. */
function cellOf(value: unknown): Cells[number] {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  return typeof value === 'string' || value === null ? value : (value as Buffer).toString('base64');
}

/** Runs statements on one connection, in whichever process has it. */
export class SqliteSession {
  private readonly prepared = new LRUCache<string, Database.Statement>({
    maxSize: 1_000_000,
    sizeCalculation: (_, sql) => sql.length + 1000,
  });

  constructor(readonly database: Database.Database) {
    // Filters and sorts see times and JSON just as reads show them.
    const options = { deterministic: true, safeIntegers: true };
    const sets = new LRUCache<string, Set<string>>({
      max: 8,
      memoMethod: (list) => new Set(JSON.parse(list) as string[]),
    });
    database.function('metaledger_time', options, (value) => sortableTime(cellOf(value)));
    database.function('metaledger_json', options, (value) => canonicalJson(jsonOf(cellOf(value))));
    database.function('metaledger_has', options, (value, wanted) => {
      const [list, set] = [jsonOf(cellOf(value)), sets.memo(String(wanted))];
      return Number(Array.isArray(list) && list.some((member) => set.has(canonicalJson(member))));
    });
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
