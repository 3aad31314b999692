import { dashboard, dataset, divided, extension, object, widget } from '../libs/catalog/src/testing/bodies';
import { ok } from '../test/support/client';
import { newDatabase, Postgres } from '../test/support/postgres';
import { initdb } from '../test/support/programs';
import { besideReads, compare, median, report, timed } from './measure';

const [MANY, FEW] = [2000, 20];

async function forEachOrganization(server, count, work) {
  let next = 0;
  const worker = async () => {
    while (next < count) {
      const at = next++;
      await work(Object.assign(server.inOrganization(`org_${at}`), { checksReplies: false }), at);
    }
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}

/** Each organization has 10 fields that no other has, and 50 records. */
async function populated(sandbox, env, count) {
  const server = await sandbox.start({ env: await env() });
  server.checksReplies = false;
  await server.save('object', divided('deal'));
  await forEachOrganization(server, count, async (api, at) => {
    const each = (value) => Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`own_${at}_${n}`, value]));
    await api.save('object_extension', extension('deal', each({ type: 'number' })));
    ok(
      await api.post(
        '/data/deal/createMany',
        Array.from({ length: 50 }, (_, n) => each(n)),
      ),
    );
  });
  return server;
}

/** Every organization takes its turn, so no cache that holds only a few would pass. */
function reading(server, count, routeFor) {
  let turn = 0;
  return () => {
    const at = (++turn * 7919) % count;
    return timed(async () => ok(await server.get(routeFor(at), { 'x-organization-id': `org_${at}` })));
  };
}

async function upgrades(sandbox) {
  const server = await sandbox.start();
  server.checksReplies = false;
  const board = (count) =>
    dashboard('board', 'deals', { widgets: Array.from({ length: count }, (_, n) => widget('deals', { id: `w${n}` })) });
  ok(
    await server.post('/apply', {
      objects: [object('deal')],
      datasets: [dataset('deals', 'deal')],
      dashboards: [board(10)],
    }),
  );
  await forEachOrganization(server, MANY, (api, at) => api.save('dashboard', { ...board(10), label: `Ours ${at}` }));
  const runs = [];
  for (let turn = 1; turn <= 5; turn++) {
    const upgrade = async () => {
      const { organizations } = ok(await server.post('/apply?organizations=merge', { dashboards: [board(10 + turn)] }));
      if (organizations.filter(({ outcome }) => outcome === 'merged').length !== MANY)
        throw new Error('Some copies were not merged.');
    };
    runs.push(await besideReads(server, upgrade));
  }
  report('An upgrade that merges 2,000 copies', median(runs.map(({ took }) => took)), 'ms');
  report('  the longest read meanwhile', Math.max(...runs.map(({ longest }) => longest)), 'ms');
}

async function reads(sandbox, store, env) {
  const [many, few] = [await populated(sandbox, env, MANY), await populated(sandbox, env, FEW)];
  const works = {
    'a merged object': () => '/meta/object/deal',
    'a sorted page': (at) => `/data/deal?top=25&sort=-own_${at}_0`,
  };
  for (const [work, routeFor] of Object.entries(works))
    await compare(
      `${store}: ${work}, 2,000 organizations`,
      'ms',
      reading(many, MANY, routeFor),
      ['with 20', reading(few, FEW, routeFor)],
      { rounds: 2000, warmUps: 2000 },
    );
}

export async function organizations(sandbox) {
  await upgrades(sandbox);
  await reads(sandbox, 'SQLite', () => ({}));
  if (!initdb) return console.log('  Skipped: no PostgreSQL was found.');
  const postgres = await Postgres.create();
  sandbox.defer(() => postgres.destroy());
  await reads(sandbox, 'PostgreSQL', async () => ({ METALEDGER_DEFAULT_DATASOURCE: await newDatabase(postgres.url) }));
}
