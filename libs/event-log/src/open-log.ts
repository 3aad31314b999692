import { sqlitePathOf } from '@metaledger/databases';
import { LogError } from './errors';
import type { EventLog, OpenOptions } from './event-log';
import { STORE_FORMS, storeKindOf } from './store-url';

/** Each store is imported only when it is asked for: the clients are slow to load. */
export async function openLog(url: string, options: OpenOptions = {}): Promise<EventLog> {
  switch (storeKindOf(url)) {
    case 'sqlite':
      return (await import('./stores/sqlite/sqlite-log.js')).SqliteLog.open(sqlitePathOf(url) ?? '', options);
    case 'postgres':
      return (await import('./stores/postgres/postgres-log.js')).PostgresLog.open(url, options);
    case 'eventstoredb':
      return (await import('./stores/eventstore/eventstore-log.js')).EventStoreLog.open(url, options);
    default:
      throw new LogError(`The store must be ${STORE_FORMS}.`);
  }
}
