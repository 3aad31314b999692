import { ok } from '../test/support/client';
import { numbers, onEachDatabase } from './databases';
import { compare, startBaseline, timed, timeOf } from './measure';

/** Each region has 200 rows whatever the table's size, so that the count costs the same. */
const fill = (table, rows) => `
  ${numbers(rows)}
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
  const bare = await startBaseline(sandbox, 'bare-records.mjs', place);
  await againstBareSql(driver, server, bare);
  await throughLookups(driver, server, bare, execute);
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

/** Each firm has 200 sales whatever the table's size, and a page of 100 names as many firms and sellers. */
async function throughLookups(driver, server, bare, execute) {
  const named = { fields: { title: { type: 'text' } }, indexes: [{ fields: ['title'] }] };
  const fields = {
    amount: { type: 'currency' },
    firm: { type: 'lookup', reference: 'firm' },
    seller: { type: 'lookup', reference: 'seller' },
  };
  const sizes = { many_sales: 1_000_000, few_sales: 10_000 };
  const objects = [
    { name: 'firm', ...named },
    { name: 'seller', ...named },
    ...Object.keys(sizes).map((name) => ({ name, fields })),
  ];
  ok(await server.post('/apply', { objects }));
  for (const { name } of objects) ok(await server.get(`/data/${name}`));
  for (const name of ['firm', 'seller'])
    await execute(`${numbers(5000)} insert into ${name} (id, title) select 'r' || n, 'Name ' || n from numbers`);
  for (const [name, rows] of Object.entries(sizes))
    await execute(`${numbers(rows)} insert into ${name} (id, amount, firm, seller)
      select 'r' || n, n % 500, 'r' || (1 + n % ${rows / 200}), 'r' || (1 + n % 4999) from numbers`);
  // Nothing gathers statistics in a SQLite file by itself, so it gets none here.
  if (driver !== 'SQLite') await execute('vacuum analyze');
  let turn = 0;
  const filtered = (name) => () =>
    timed(async () =>
      ok(await server.get(`/data/${name}?top=50&firm.title=Name ${1 + ((++turn * 7919) % (sizes[name] / 200))}`)),
    );
  await compare(
    `${driver}: a filter through a lookup, of 1,000,000`,
    'ms',
    filtered('many_sales'),
    ['of 10,000', filtered('few_sales')],
    { rounds: 300 },
  );
  const page = () => ({ method: 'GET', path: '/api/v1/data/few_sales?top=100&expand=firm,seller' });
  await compare(
    `${driver}: a page of 100 with two expansions`,
    'ms',
    timeOf(server, page),
    ['bare Fastify', timeOf(bare, page)],
    { rounds: 9 },
  );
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

export const records = (sandbox) => onEachDatabase(sandbox, (...args) => measure(sandbox, ...args));
