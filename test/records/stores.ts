import { newDatabase, sharedPostgres } from '../support/postgres';

/** The settings that put a server's default datasource on each database. */
export const RECORD_STORES = [
  { store: 'SQLite', available: true, env: async () => ({}) },
  {
    store: 'PostgreSQL',
    available: sharedPostgres,
    env: async () => ({ METALEDGER_DEFAULT_DATASOURCE: await newDatabase() }),
  },
];
