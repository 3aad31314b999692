import type { PoolClient } from 'pg';
import { NewerFormat } from '../../errors';

/** Step N brings the schema to version N. Steps are only ever added. */
const MIGRATIONS = [
  `create table metaledger.records (
     stream text not null, seq bigint not null, id text not null, hash text not null, header text not null,
     payload bytea not null, primary key (stream, seq)
   );
   -- Compressing each body would cost more time than it saves.
   alter table metaledger.records alter payload set storage external`,
];

async function versionOf(client: PoolClient): Promise<number> {
  const found = await client.query(
    `select from pg_tables where schemaname = 'metaledger' and tablename = 'migrations'`,
  );
  if (found.rowCount === 0) return 0;
  const { rows } = await client.query<{ version: number | null }>(
    'select max(version) as version from metaledger.migrations',
  );
  const version = rows[0]?.version ?? 0;
  if (version > MIGRATIONS.length) throw new NewerFormat(`schema ${version}`);
  return version;
}

/** A schema that is up to date needs no right to create anything. */
export async function migrate(client: PoolClient): Promise<void> {
  if ((await versionOf(client)) === MIGRATIONS.length) return;
  // Nodes that start together take turns.
  await client.query(`begin; select pg_advisory_xact_lock(hashtext('metaledger.migrations'))`);
  const schema = await client.query(`select from pg_namespace where nspname = 'metaledger'`);
  if (schema.rowCount === 0) await client.query('create schema metaledger');
  await client.query('create table if not exists metaledger.migrations (version integer primary key)');
  const applied = await versionOf(client);
  for (const [at, step] of MIGRATIONS.entries()) {
    if (at >= applied) await client.query(`${step}; insert into metaledger.migrations values (${at + 1})`);
  }
  await client.query('commit');
}
