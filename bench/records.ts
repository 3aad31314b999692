import { join } from 'node:path';
import Database from 'better-sqlite3';
import { ok } from '../test/support/client';
import { Postgres, query } from '../test/support/postgres';
import { initdb } from '../test/support/programs';
import { compare, startBaseline, timed, timeOf } from './measure';

/** Each region has 200 rows whatever the table's size, so that the count costs the same. */
const fill = (table, rows) => `
  with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < ${rows})
  insert into ${table} (id, title, region) select 'r' || n, 'Row ' || n, n % ${rows / 200} from numbers`;

async function measure(sandbox, driver, server, place, execute) {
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
  await againstBareSql(driver, server, await startBaseline(sandbox, 'bare-records.mjs', place));
  await deletes(driver, server);
}

async function againstBareSql(driver, server, bare) {
  let turn = 0;
  const works = {
    'read one record': () => ({ method: 'GET', path: `/api/v1/data/small/r${1 + ((++turn * 7919) % 10_000)}` }),
    'write one record': () => ({ method: 'POST', path: '/api/v1/data/small', body: '{"title":"New","region":1}' }),
  };
  for (const [work, next] of Object.entries(works))
    await compare(`${driver}: ${work}`, 'ms', timeOf(server, next), ['bare Fastify', timeOf(bare, next)], {
      rounds: 9,
    });
}

async function deletes(driver, server) {
  const children = Array.from({ length: 300 }, (_, n) => ({
    name: `child_${n}`,
    fields: { parent: { type: 'lookup', reference: 'popular' } },
  }));
  ok(
    await server.post('/apply', {
      objects: [{ name: 'popular', fields: {} }, { name: 'lonely', fields: {} }, ...children],
    }),
  );
  const remove = (name) => async () => {
    const { id } = ok(await server.post(`/data/${name}`, {}));
    return timed(async () => ok(await server.delete(`/data/${name}/${id}`)));
  };
  const against = (work) =>
    compare(`${driver}: ${work}`, 'ms', remove('popular'), ['that none does', remove('lonely')], { rounds: 100 });
  await against('delete what 300 unused objects look up');
  for (const { name } of children) ok(await server.post(`/data/${name}`, {}));
  await against('the same, when all 300 have records');
}

export async function records(sandbox) {
  const embedded = await sandbox.start();
  const file = join(embedded.data, 'default.db');
  await measure(sandbox, 'SQLite', embedded, file, (sql) => new Database(file).exec(sql).close());
  if (!initdb) return console.log('  Skipped: no PostgreSQL was found.');
  const postgres = await Postgres.create();
  sandbox.defer(() => postgres.destroy());
  const server = await sandbox.start({ env: { METALEDGER_DEFAULT_DATASOURCE: postgres.url } });
  await measure(sandbox, 'PostgreSQL', server, postgres.url, (sql) => query(postgres.url, sql));
}
