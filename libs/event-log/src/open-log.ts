import { LogError } from './errors';
import type { EventLog } from './event-log';
import { sqlitePathOf, STORE_FORMS, storeKindOf } from './store-url';

export interface OpenOptions {
  /** Refuse a SQLite file that is not there, rather than create it. */
  mustExist?: boolean;
}

/** Each store is imported only when it is asked for: the clients are slow to load. */
export async function openLog(url: string, options: OpenOptions = {}): Promise<EventLog> {
  switch (storeKindOf(url)) {
    case 'sqlite':
      return (await import('./stores/sqlite-log.js')).SqliteLog.open(sqlitePathOf(url) ?? '', options);
    case 'postgres':
      return (await import('./stores/postgres-log.js')).PostgresLog.open(url);
    case 'eventstoredb':
      return (await import('./stores/eventstore-log.js')).EventStoreLog.open(url);
    default:
      throw new LogError(`The store must be ${STORE_FORMS}.`);
  }
}
