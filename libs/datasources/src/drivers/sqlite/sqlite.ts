import { Semaphore } from 'async-mutex';
import type Database from 'better-sqlite3';
import type { CompiledQuery } from 'kysely';
import {
  codeOf,
  DataError,
  loadSqlite,
  NotWritable,
  refusedByDatabase,
  retryWhileBusy,
  unavailable,
} from '@metaledger/databases';
import type { Cells, Connection, Db, Locks, Work } from '../connection';
import { withinTime } from '../time-limit';
import { compileForSqlite, sqliteDialect } from './sqlite-dialect';
import { inMemory, inProcesses, type Lane, type Lanes, onThisThread } from './sqlite-lanes';
import { openFile, type SqliteFile, SqliteSession, type Statement } from './sqlite-session';

const BUSY_MS = 3000;
const READERS = 4;

export async function openSqlite(file: SqliteFile, timeoutMs: number, isTrial: boolean): Promise<Connection> {
  const Sqlite = await loadSqlite().catch((error: unknown) => {
    throw unavailable((error as Error).message);
  });
  if (file.file === ':memory:' && !isTrial) return new SqliteConnection(inMemory(), timeoutMs);
  const database = await retryWhileBusy(() => openFile(Sqlite, file), BUSY_MS).catch((error: unknown) => {
    throw codeOf(error).startsWith('SQLITE_') ? translate(error) : unavailable('Its SQLite file cannot be opened.');
  });
  if (isTrial) return connectSqlite(database, timeoutMs, true);
  const shortcuts = { reads: new SqliteSession(database), open: () => new SqliteSession(openFile(Sqlite, file)) };
  return new SqliteConnection(inProcesses(file), timeoutMs, shortcuts);
}

/** A database that is open already cannot move to another process. */
export const connectSqlite = (database: Database.Database, timeoutMs: number, isOwned = false): Connection =>
  new SqliteConnection(onThisThread(database, isOwned), timeoutMs);

/** A file's connections on this thread. They are two, since `reads` must not see a transaction under way. */
interface Shortcuts {
  reads: SqliteSession;
  writes?: SqliteSession;
  open: () => SqliteSession;
}

class SqliteConnection implements Connection {
  readonly dialect = sqliteDialect;
  readonly schema = 'main';
  private readonly writers = new Semaphore(1);
  private readonly readers: Semaphore;

  /** With no `shortcuts`, the database has a single connection, which reads and writes in turn. */
  constructor(
    private readonly lanes: Lanes,
    private readonly timeoutMs: number,
    private readonly shortcuts?: Shortcuts,
  ) {
    this.readers = shortcuts ? new Semaphore(READERS) : this.writers;
  }

  run<Result>(work: Work<Result>, limitMs?: number): Promise<Result> {
    return this.inTurn(this.readers, (late) => this.lanes.use(late, (lane) => work(dbOver(lane, late))), limitMs);
  }

  lookUp(query: CompiledQuery, mostBytes?: number): Promise<Cells[]> {
    if (!this.shortcuts) return this.run((db) => db.rows(query, mostBytes));
    return send(this.shortcuts.reads, { sql: query.sql, parameters: query.parameters, mostBytes });
  }

  transaction<Result>(_locks: Locks, work: Work<Result>): Promise<Result> {
    return this.inTurn(this.writers, (late) => this.lanes.use(late, (lane) => transact(lane, late, work)));
  }

  briefTransaction<Result>(work: Work<Result>): Promise<Result> {
    const { shortcuts } = this;
    if (!shortcuts) return this.transaction(undefined, work);
    return this.inTurn(this.writers, async (late) =>
      transact((shortcuts.writes ??= await patiently(shortcuts.open)), late, work),
    );
  }

  /** It waits for the work that is under way. */
  async close(): Promise<void> {
    const { writers, readers, shortcuts } = this;
    await Promise.all([writers.waitForUnlock(), readers.waitForUnlock(shortcuts ? READERS : 1)]);
    await this.lanes.close();
    shortcuts?.reads.database.close();
    shortcuts?.writes?.database.close();
  }

  private inTurn<Result>(
    turns: Semaphore,
    work: (late: AbortSignal) => Promise<Result>,
    limitMs = Infinity,
  ): Promise<Result> {
    return withinTime(Math.min(this.timeoutMs, limitMs), 'SQLite', (late) => turns.runExclusive(() => work(late)));
  }
}

async function transact<Result>(lane: Lane, late: AbortSignal, work: Work<Result>): Promise<Result> {
  late.throwIfAborted();
  await send(lane, { sql: 'begin immediate', parameters: [] });
  try {
    const result = await work(dbOver(lane, late));
    late.throwIfAborted();
    await send(lane, { sql: 'commit', parameters: [] });
    return result;
  } catch (error) {
    await send(lane, { sql: 'rollback', parameters: [] });
    throw error;
  }
}

const dbOver = (lane: Lane, late: AbortSignal): Db => ({
  async rows(query, mostBytes) {
    const { sql, parameters } = compileForSqlite(query);
    // A statement that waited for a lock must not start once its time is up.
    return patiently(() => {
      late.throwIfAborted();
      return lane.run({ sql, parameters, mostBytes });
    });
  },
});

const send = (lane: Lane, statement: Statement): Promise<Cells[]> => patiently(() => lane.run(statement));

const patiently = <Result>(work: () => Result | Promise<Result>): Promise<Result> =>
  retryWhileBusy(work, BUSY_MS).catch((error: unknown) => {
    throw translate(error);
  });

/** An error that is not SQLite's, or that our own SQL caused, stays as it is and gives a 500. */
function translate(error: unknown): unknown {
  const [code, { message }] = [codeOf(error), error as Error];
  if (message.includes('connection is not open')) return unavailable('Its SQLite database has been closed.');
  if (!code.startsWith('SQLITE_') || /^near .*syntax error/.test(message)) return error;
  if (/_(UNIQUE|PRIMARYKEY)$/.test(code)) return new DataError('UNIQUE_VIOLATION', `${message}.`);
  if (/^SQLITE_(FULL|READONLY|IOERR_WRITE)/.test(code))
    return new NotWritable('DATASOURCE_UNAVAILABLE', `SQLite failed: ${message}.`);
  const hasChanged = /^no such (table|column|module)|has no column named/.test(message);
  return /^SQLITE_(CONSTRAINT|MISMATCH|TOOBIG|ERROR)/.test(code) && !hasChanged
    ? refusedByDatabase(message)
    : unavailable(`SQLite failed: ${message}.`);
}
