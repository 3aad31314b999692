import type Database from 'better-sqlite3';
import type { CompiledQuery } from 'kysely';
import { DataError, NotWritable, refusedByDatabase, unavailable } from '@metaledger/common';
import { codeOf, loadSqlite, retryWhileBusy } from '@metaledger/databases';
import type { Cells, Connection, Db, Work } from '../connection';
import { withinTime } from '../time-limit';
import { compileForSqlite, sqliteDialect } from './sqlite-dialect';
import { type Lane, laneOn, LanePool, openLane } from './sqlite-lanes';
import { openFile, type SqliteFile, type Statement } from './sqlite-session';

const BUSY_MS = 3000;
const READERS = 4;

export async function openSqlite(file: SqliteFile, timeoutMs: number, isTrial: boolean): Promise<Connection> {
  const Sqlite = await loadSqlite().catch((error: unknown) => {
    throw unavailable((error as Error).message);
  });
  const open = (): Lane => openLane(Sqlite, file);
  if (file.file === ':memory:' && !isTrial)
    return new SqliteConnection({ writer: new LanePool(open, 1, true) }, timeoutMs);
  const database = await retryWhileBusy(() => openFile(Sqlite, file), BUSY_MS).catch((error: unknown) => {
    throw codeOf(error).startsWith('SQLITE_') ? translate(error) : unavailable('Its SQLite file cannot be opened.');
  });
  if (isTrial) return connectSqlite(database, timeoutMs, true);
  const lanes = {
    writer: new LanePool(open, 1),
    readers: new LanePool(open, READERS),
    direct: laneOn(database, true),
    openBrief: () => laneOn(openFile(Sqlite, file), true),
  };
  return new SqliteConnection(lanes, timeoutMs);
}

/** A database that is open already cannot move to another thread. */
export function connectSqlite(database: Database.Database, timeoutMs: number, isOwned = false): Connection {
  const lane = laneOn(database, isOwned);
  return new SqliteConnection({ writer: new LanePool(() => lane, 1, true) }, timeoutMs);
}

class SqliteConnection implements Connection {
  readonly dialect = sqliteDialect;
  readonly schema = 'main';
  /** It is apart from `direct`, whose reads must not see a transaction under way. */
  private brief?: Lane;

  /** With no `readers`, the writer reads too. The last two are on this thread. */
  constructor(
    private readonly lanes: { writer: LanePool; readers?: LanePool; direct?: Lane; openBrief?: () => Lane },
    private readonly timeoutMs: number,
  ) {}

  run<Result>(work: Work<Result>): Promise<Result> {
    const { readers, writer } = this.lanes;
    return withinTime(this.timeoutMs, 'SQLite', (assertInTime) =>
      (readers ?? writer).use((lane) => work(dbOver(lane, assertInTime))),
    );
  }

  lookUp(query: CompiledQuery): Promise<Cells[]> {
    const { direct } = this.lanes;
    return direct ? send(direct, query) : this.run((db) => db.rows(query));
  }

  transaction<Result>(_lock: string | undefined, work: Work<Result>): Promise<Result> {
    return withinTime(this.timeoutMs, 'SQLite', (assertInTime) =>
      this.lanes.writer.use((lane) => transact(lane, assertInTime, work)),
    );
  }

  briefTransaction<Result>(work: Work<Result>): Promise<Result> {
    const { writer, openBrief } = this.lanes;
    if (!openBrief) return this.transaction(undefined, work);
    return withinTime(this.timeoutMs, 'SQLite', (assertInTime) =>
      writer.inTurn(async () => transact((this.brief ??= await patiently(openBrief)), assertInTime, work)),
    );
  }

  async close(): Promise<void> {
    const { writer, readers, direct } = this.lanes;
    await Promise.all([writer.close(), readers?.close()]);
    await direct?.close();
    await this.brief?.close();
  }
}

async function transact<Result>(lane: Lane, assertInTime: () => void, work: Work<Result>): Promise<Result> {
  assertInTime();
  await send(lane, { sql: 'begin immediate', parameters: [] });
  try {
    const result = await work(dbOver(lane, assertInTime));
    assertInTime();
    await send(lane, { sql: 'commit', parameters: [] });
    return result;
  } catch (error) {
    await send(lane, { sql: 'rollback', parameters: [] });
    throw error;
  }
}

const dbOver = (lane: Lane, assertInTime: () => void): Db => ({
  async rows(query, mostBytes) {
    assertInTime();
    const { sql, parameters } = compileForSqlite(query);
    return send(lane, { sql, parameters, mostBytes });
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
