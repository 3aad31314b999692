import { isPostgresUrl, sqlitePathOf } from '@metaledger/databases';
import type { EventLog } from './event-log';

export const STORE_FORMS = 'sqlite:PATH, postgres://…, kurrentdb[+discover]://… or esdb[+discover]://…';

export function storeKindOf(url: string): EventLog['kind'] | undefined {
  if (sqlitePathOf(url) !== undefined) return 'sqlite';
  if (isPostgresUrl(url)) return 'postgres';
  return /^(esdb|kurrentdb)(\+discover)?:\/\//.test(url) ? 'eventstoredb' : undefined;
}
