import { setTimeout as sleep } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { codeOf } from './error-code';

export class SqliteMissing extends Error {}

export const sqlitePathOf = (url: string): string | undefined => /^sqlite:(?:\/\/(?=\/))?(.+)$/s.exec(url)?.[1];

let loaded: typeof Database | undefined;

/** The driver is optional, and loads its binary only when a database is opened. */
export async function loadSqlite(): Promise<typeof Database> {
  if (loaded) return loaded;
  try {
    const { default: Sqlite } = await import('better-sqlite3');
    new Sqlite(':memory:').close();
    return (loaded = Sqlite);
  } catch (error) {
    throw new SqliteMissing(
      codeOf(error).endsWith('MODULE_NOT_FOUND')
        ? 'SQLite needs the package better-sqlite3, which is not installed. Run "npm install better-sqlite3@12".'
        : 'SQLite has no binary for this Node.js. Run "npm rebuild better-sqlite3"; under npm 12, run "npm approve-scripts better-sqlite3" first.',
    );
  }
}

/** Opens a file for one piece of work, on this thread. It is for a boot or a command, which hold up no request. */
export async function withSqliteFile<Result>(
  file: string,
  options: Database.Options,
  work: (database: Database.Database) => Result,
): Promise<Result> {
  const Sqlite = await loadSqlite();
  const database = new Sqlite(file, options);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Waits for another connection's lock. SQLite's own wait would block the event loop. */
export async function retryWhileBusy<Result>(work: () => Result | Promise<Result>, limitMs: number): Promise<Result> {
  const deadline = performance.now() + limitMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || performance.now() > deadline) throw error;
    }
    await sleep(1);
  }
}
