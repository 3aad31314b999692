import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { ok } from '../support/client';
import { newDatabase, POSTGRES_PASSWORD, query } from '../support/postgres';

/** Each makes a database from some SQL, as the datasource `theirs` of a new server. `sql` asks the database itself. */

async function bind(api, settings, tables) {
  ok(
    await api.post('/datasources', {
      name: 'theirs',
      schemaMode: 'external',
      external: { allowWrites: true },
      ...settings,
    }),
  );
  const objects = {};
  for (const table of tables) {
    const { object } = ok(
      await api.post(`/datasources/theirs/external/tables/${encodeURIComponent(table)}/import`, { writable: true }),
    ).data;
    objects[table] = object.definition;
  }
  return objects;
}

const start = (sandbox) => sandbox.start({ env: { TZ: 'Asia/Kathmandu' } });

export async function onPostgres(sandbox, schema, tables) {
  const url = await newDatabase();
  await query(url, `${schema}; alter database ${url.split('/').at(-1)} set timezone = 'America/St_Johns'`);
  const api = await start(sandbox);
  const settings = {
    driver: 'postgres',
    config: { url: url.replace(`:${POSTGRES_PASSWORD}`, '') },
    secret: POSTGRES_PASSWORD,
  };
  return { api, objects: await bind(api, settings, tables), sql: async (text, values?) => query(url, text, values) };
}

export async function onSqlite(sandbox, schema, tables) {
  const api = await start(sandbox);
  mkdirSync(join(api.data, 'datasources'), { recursive: true });
  const database = new Database(join(api.data, 'datasources', 'theirs.db')).exec(schema);
  sandbox.defer(() => database.close());
  const sql = async (text, values = []) => {
    const statement = database.prepare(text);
    return statement.reader ? statement.all(values) : statement.run(values);
  };
  return { api, objects: await bind(api, { driver: 'sqlite', config: { filename: 'theirs.db' } }, tables), sql };
}
