import { Semaphore } from 'async-mutex';
import type Database from 'better-sqlite3';
import type { Cells } from '../connection';
import { type Opened, SqliteProcess } from './sqlite-process';
import { type SqliteFile, SqliteSession, type Statement } from './sqlite-session';

/** One SQLite connection, which runs one statement at a time. */
export interface Lane {
  run(statement: Statement): Cells[] | Promise<Cells[]>;
}

/** Where the statements of one database run. */
export interface Lanes {
  use<Result>(late: AbortSignal, work: (lane: Lane) => Promise<Result>): Promise<Result>;
  close(): Promise<void> | void;
}

export function onThisThread(database: Database.Database, isOwned: boolean): Lanes {
  const session = new SqliteSession(database);
  return {
    use: (_, work) => work(session),
    close() {
      if (isOwned) database.close();
    },
  };
}

const MOST_PROCESSES = 32;
const IDLE_MS = 30_000;

/** The processes that all files share. Each does one piece of work at a time, so that killing it harms no other. */
class ProcessPool {
  private readonly places = new Semaphore(MOST_PROCESSES);
  private readonly all = new Set<SqliteProcess>();
  private readonly idle = new Map<SqliteProcess, NodeJS.Timeout>();

  use<Result>(late: AbortSignal, work: (child: SqliteProcess) => Promise<Result>): Promise<Result> {
    return this.places.runExclusive(async () => {
      late.throwIfAborted();
      const child = [...this.idle.keys()].findLast(({ isEnding }) => !isEnding) ?? this.start();
      this.wake(child);
      const stop = (): void => {
        if (child.isBusy) child.kill();
      };
      late.addEventListener('abort', stop);
      try {
        return await work(child);
      } finally {
        late.removeEventListener('abort', stop);
        if (!child.isEnding) this.idle.set(child, setTimeout(() => child.retire(), IDLE_MS).unref());
      }
    });
  }

  /** A process that is at work for another database closes this one afterwards, and is not waited for. */
  async close(opened: Opened): Promise<void> {
    const closing = [...this.all].map((child) => ({ isIdle: this.idle.has(child), closed: child.close(opened) }));
    await Promise.all(closing.filter(({ isIdle }) => isIdle).map(({ closed }) => closed));
  }

  private start(): SqliteProcess {
    const child = new SqliteProcess(() => {
      this.wake(child);
      this.all.delete(child);
    });
    this.all.add(child);
    return child;
  }

  private wake(child: SqliteProcess): void {
    clearTimeout(this.idle.get(child));
    this.idle.delete(child);
  }
}

const pool = new ProcessPool();
let lastId = 0;

const laneIn = (child: SqliteProcess, opened: Opened): Lane => ({ run: (statement) => child.run(opened, statement) });

export function inProcesses(file: SqliteFile): Lanes {
  const opened = { id: ++lastId, file };
  return {
    use: (late, work) => pool.use(late, (child) => work(laneIn(child, opened))),
    close: () => pool.close(opened),
  };
}

let keeper: SqliteProcess | undefined;

/** Databases in memory share one process. It holds their only copy, so it is never killed. */
export function inMemory(): Lanes {
  const opened: Opened = { id: ++lastId, file: { file: ':memory:', mode: 'write' } };
  const child = (keeper ??= new SqliteProcess(() => (keeper = undefined)));
  return { use: (_, work) => work(laneIn(child, opened)), close: () => child.close(opened) };
}
