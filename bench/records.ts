import { join } from 'node:path';
import Database from 'better-sqlite3';
import { ok } from '../test/support/client';
import { Postgres, query } from '../test/support/postgres';
import { initdb } from '../test/support/programs';
import { compare, timed } from './measure';

/** Each region has 200 rows whatever the table's size, so that the count costs the same. */
const fill = (table, rows) => `
  with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${rows})
  insert into ${table} (id, title, region) select 'r' || n, 'Row ' || n, n % ${rows / 200} from numbers`;

async function measure(driver, server, execute) {
  const sizes = { large: 1_000_000, small: 10_000 };
  for (const [name, rows] of Object.entries(sizes)) {
    await server.save('object', {
      name,
      fields: { title: { type: 'text' }, region: { type: 'number' } },
      indexes: [{ fields: ['region'] }],
    });
    ok(await server.get(`/data/${name}`));
    await execute(`${fill(name, rows)}; analyze`);
  }
  let turn = 0;
  const works = {
    'a record by id': (name, rows) => `/data/${name}/r${1 + ((++turn * 7919) % rows)}`,
    'a filtered page': (name, rows) => `/data/${name}?top=50&region=${(++turn * 7919) % (rows / 200)}`,
  };
  for (const [work, routeFor] of Object.entries(works)) {
    const read = (name) => () => timed(async () => ok(await server.get(routeFor(name, sizes[name]))));
    await compare(`${driver}: ${work} of 1,000,000`, 'ms', read('large'), ['of 10,000', read('small')], {
      rounds: 500,
    });
  }
}

export async function records(sandbox) {
  const embedded = await sandbox.start();
  await measure('SQLite', embedded, (sql) => new Database(join(embedded.data, 'default.db')).exec(sql).close());
  if (!initdb) return console.log('  Skipped: no PostgreSQL was found.');
  const postgres = await Postgres.create();
  sandbox.defer(() => postgres.destroy());
  await measure('PostgreSQL', await sandbox.start({ env: { METALEDGER_DEFAULT_DATASOURCE: postgres.url } }), (sql) =>
    query(postgres.url, sql),
  );
}
