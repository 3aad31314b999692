import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Semaphore } from 'async-mutex';
import type Database from 'better-sqlite3';
import { DataError } from '@metaledger/common';
import { SQLITE_WORKER_FILE } from '@metaledger/core';
import type { Cells } from '../connection';
import { openFile, type SqliteFile, SqliteSession, type Statement } from './sqlite-session';

/** One SQLite connection, which runs one statement at a time. */
export interface Lane {
  run(statement: Statement): Cells[] | Promise<Cells[]>;
  close(): Promise<void> | void;
}

export function laneOn(database: Database.Database, isOwned: boolean): Lane {
  const session = new SqliteSession(database);
  return {
    run: (statement) => session.run(statement),
    close() {
      if (isOwned) database.close();
    },
  };
}

/** Each takes about 10 MiB. */
const MOST_THREADS = 32;
let threads = 0;

/** A connection on a thread of its own, so that a slow statement blocks no request. A bundler may have left the thread's file out. */
export const openLane = (Sqlite: typeof Database, file: SqliteFile): Lane =>
  threads < MOST_THREADS && existsSync(SQLITE_WORKER_FILE)
    ? new ThreadLane(file)
    : laneOn(openFile(Sqlite, file), true);

class ThreadLane implements Lane {
  private readonly worker: Worker;
  private asked?: { resolve: (rows: Cells[]) => void; reject: (error: Error) => void };
  private ended?: Error;

  constructor(file: SqliteFile) {
    threads++;
    this.worker = new Worker(SQLITE_WORKER_FILE, { workerData: file, execArgv: [] })
      .on('message', (answer: Cells[] | { code?: string; message: string }) => {
        this.worker.unref();
        if (Array.isArray(answer)) this.asked?.resolve(answer);
        else this.asked?.reject(Object.assign(new Error(answer.message), { code: answer.code }));
      })
      .on('error', () => undefined)
      .on('exit', () => {
        threads--;
        this.ended = new LaneEnded('DATASOURCE_UNAVAILABLE', "SQLite's thread has ended.");
        this.asked?.reject(this.ended);
      });
  }

  run(statement: Statement): Promise<Cells[]> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.asked = { resolve, reject };
      this.worker.ref();
      this.worker.postMessage(statement);
    });
  }

  async close(): Promise<void> {
    if (this.ended) return;
    this.worker.ref();
    this.worker.postMessage('close');
    await once(this.worker, 'exit');
  }
}

class LaneEnded extends DataError {}

const IDLE_MS = 30_000;

/** Opens lanes on need, up to a number, and closes those that have long been idle. */
export class LanePool {
  private readonly places: Semaphore;
  private readonly idle: { lane: Lane; timer?: NodeJS.Timeout }[] = [];

  constructor(
    private readonly open: () => Lane,
    private readonly size: number,
    /** Set when the lane holds the only copy of its data, or is not ours. */
    private readonly isKept = false,
  ) {
    this.places = new Semaphore(size);
  }

  use<Result>(work: (lane: Lane) => Promise<Result>): Promise<Result> {
    return this.places.runExclusive(async () => {
      const { lane = this.open(), timer } = this.idle.pop() ?? {};
      clearTimeout(timer);
      try {
        const result = await work(lane);
        this.rest(lane);
        return result;
      } catch (error) {
        if (!(error instanceof LaneEnded)) this.rest(lane);
        throw error;
      }
    });
  }

  /** Takes a lane's turn, for work that brings its own. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.places.runExclusive(work);
  }

  /** It waits for the work that is under way. */
  close(): Promise<void> {
    return this.places.runExclusive(async () => {
      for (const { lane, timer } of this.idle.splice(0)) {
        clearTimeout(timer);
        await lane.close();
      }
    }, this.size);
  }

  private rest(lane: Lane): void {
    const retire = (): void =>
      void this.idle
        .splice(
          this.idle.findIndex((entry) => entry.lane === lane),
          1,
        )[0]
        ?.lane.close();
    this.idle.push({ lane, timer: this.isKept ? undefined : setTimeout(retire, IDLE_MS).unref() });
  }
}
