import { newDatabase, sharedPostgres } from '../support/postgres';

/** The settings that put a server's default datasource on each database. A zone far from UTC would show any local time. */
export const RECORD_STORES = [
  { store: 'SQLite', available: true, env: async () => ({ TZ: 'Pacific/Kiritimati' }) },
  {
    store: 'PostgreSQL',
    available: sharedPostgres,
    env: async () => ({ TZ: 'Pacific/Kiritimati', METALEDGER_DEFAULT_DATASOURCE: await newDatabase() }),
  },
];
