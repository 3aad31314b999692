import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Postgres, query } from '../test/support/postgres';
import { initdb } from '../test/support/programs';

/** Gives `measure` a database's name, a server whose records are there, where that is, and a way to run SQL in it. */
export async function onEachDatabase(sandbox, measure) {
  const embedded = await sandbox.start();
  const file = join(embedded.data, 'default.db');
  await measure('SQLite', embedded, file, (sql) => new Database(file).exec(sql).close());
  if (!initdb) return console.log('  Skipped: no PostgreSQL was found.');
  const postgres = await Postgres.create();
  sandbox.defer(() => postgres.destroy());
  const server = await sandbox.start({ env: { METALEDGER_DEFAULT_DATASOURCE: postgres.url } });
  await measure('PostgreSQL', server, postgres.url, (sql) => query(postgres.url, sql));
}

/** Starts a statement with the table `numbers`, whose `n` counts from 1. */
export const numbers = (count) =>
  `with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${count})`;
