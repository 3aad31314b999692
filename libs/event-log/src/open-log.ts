import { LogError } from './errors';
import type { EventLog } from './event-log';

export interface OpenOptions {
  /** Refuse a SQLite file that is not there, rather than create it. */
  mustExist?: boolean;
}

export const sqlitePathOf = (url: string): string | undefined => /^sqlite:(?:\/\/(?=\/))?(.+)$/s.exec(url)?.[1];

/** Each store is imported only when it is asked for: the clients are slow to load. */
export async function openLog(url: string, options: OpenOptions = {}): Promise<EventLog> {
  const file = sqlitePathOf(url);
  if (file !== undefined) return (await import('./stores/sqlite-log.js')).SqliteLog.open(file, options);
  if (/^postgres(ql)?:\/\//.test(url)) return (await import('./stores/postgres-log.js')).PostgresLog.open(url);
  if (/^esdb(\+discover)?:\/\//.test(url)) return (await import('./stores/eventstore-log.js')).EventStoreLog.open(url);
  throw new LogError('The store must be sqlite:PATH, postgres://…, esdb://… or esdb+discover://….');
}
