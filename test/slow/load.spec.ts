import { get } from 'node:http';
import { dashboard, dataset, object, widget } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();

const range = (length, make) => Array.from({ length }, (_, n) => make(n));
const start = (mib) => sandbox.start({ env: { NODE_OPTIONS: `--max-old-space-size=${mib}` } });
const statusesOf = async (replies) => new Set((await Promise.all(replies)).map(({ status }) => status));

/** On a slow machine a large read waits too long for its turn, and is told to come again. Any other refusal stands. */
async function readInTurn(api, route) {
  const reply = await api.get(route);
  return reply.status === 503 && reply.body.message.startsWith('Too many large reads') ? readInTurn(api, route) : reply;
}

it('boots after many large commits, and reads their history a part at a time', async () => {
  const api = await start(160);
  for (let v = 0; v < 40; v++)
    ok(await api.post('/apply', { docs: [...range(10_000, (n) => ({ name: `d${n}`, v })), { name: `last_${v}` }] }));
  await api.restart();
  const histories = await Promise.all(range(6, (n) => readInTurn(api, `/meta/doc/d${n}/history`)));
  expect(histories.map((reply) => ok(reply).events.length)).toEqual(Array(6).fill(40));

  const pages = await Promise.all(range(30, (n) => readInTurn(api, `/log?after=${n}`)));
  for (const reply of pages) expect([ok(reply).hasMore, reply.text.length < 8e6]).toEqual([true, true]);
  expect(ok(await api.get('/log?maxEvents=5&limit=20')).commits).toHaveLength(20);
  expect((await sandbox.cli(['log'], api)).stdout.match(/^seq /gm)).toHaveLength(41);
});

it('sends large commits to 200 listeners, some of whom start far behind', async () => {
  const api = await start(256);
  const apply = (v) => api.post('/apply', { docs: range(10_000, (n) => ({ name: `d${n}`, v })) });
  for (let v = 0; v < 4; v++) ok(await apply(v));
  let delivered = 0;
  const listen = (n) =>
    new Promise((opened) => {
      const headers = { authorization: `Bearer ${api.token}`, 'x-organization-id': `o${n}` };
      const request = get(`${api.url}/api/v1/log/watch?after=${n < 40 ? 1 + (n % 4) : 5}`, { headers }, (response) => {
        let tail = '';
        response
          .on('error', () => undefined)
          .on('data', (chunk) => {
            if ((tail + chunk).includes('"name":"d9999","version":5')) delivered++;
            tail = chunk.toString().slice(-25);
          });
        opened(undefined);
      });
      sandbox.defer(() => request.destroy());
    });
  await Promise.all(range(200, listen));
  ok(await apply(4));
  await eventually(() => expect(delivered).toBe(200), 120_000);
});

it('answers many reads of a large past at once', async () => {
  const api = await start(512);
  for (const v of [1, 2]) {
    ok(await api.post('/apply', { docs: range(50_000, (n) => ({ name: `d${n}`, v, text: 'x'.repeat(1200) })) }));
    for (let n = 0; n < 3; n++) await api.save('doc', { name: 'note', v, n });
  }
  const routes = [
    '/meta/doc/d1/references?at=2',
    '/export?at=3',
    '/meta/doc?at=4',
    '/meta/_search?at=5',
    '/log/diff?from=2&limit=5',
  ];
  expect(await statusesOf([...routes, ...routes].map((route) => readInTurn(api, route)))).toEqual(new Set([200]));
});

it.each([
  ['text', { text: 'x'.repeat(400_000) }],
  ['small objects', { list: Array(40_000).fill({}) }],
])('refuses saves of %s before they fill the heap, and still reads, deletes and boots', async (_, keys) => {
  const api = await start(192);
  const outcomes = [];
  for (let round = 0; round < 200 && !outcomes.includes('503 SERVICE_UNAVAILABLE'); round++)
    outcomes.push(
      ...(await Promise.all(range(4, (n) => api.trySave('doc', { name: `d${round}_${n}`, ...keys })))).map(outcome),
    );
  expect(new Set(outcomes)).toEqual(new Set(['200', '503 SERVICE_UNAVAILABLE']));
  const heavy = { id: 'com.example.heavy', name: 'Heavy', version: '1.0.0', description: 'x'.repeat(400_000) };
  expect(outcome(await api.post('/packages', { manifest: heavy }))).toBe('503 SERVICE_UNAVAILABLE');
  const saved = outcomes.filter((result) => result === '200').length;

  await api.restart();
  const names = await api.names('doc');
  expect([names.length, ok(await api.get('/export')).docs.length]).toEqual([saved, saved]);
  for (const route of ['/meta/_search', '/meta/doc/d0_0/diff', '/meta/doc/d0_0?at=9', '/log']) ok(await api.get(route));
  await api.save('doc', { name: 'd0_0' });
  for (const name of names.slice(saved / 2)) ok(await api.delete(`/meta/doc/${name}`));
  await eventually(() => api.save('doc', { name: 'room_again', ...keys }));
});

it('judges a change that concerns 2,000 organizations, and names the one in which it breaks', async () => {
  const api = await start(512);
  const own = (n) =>
    dataset('sales', n === 1234 ? 'lead' : 'deal', {
      _organizationId: `o${n}`,
      measures: ['total', `own_${n}`].map((name) => ({ name, aggregate: 'count' })),
    });
  const widgets = range(4, (n) => widget('sales', { id: `w${n}`, filter: { amount: 1 } }));
  ok(
    await api.post('/apply', {
      objects: [object('deal'), object('lead')],
      datasets: [dataset('sales', 'deal')],
      dashboards: range(200, (n) => dashboard(`d${n}`, 'sales', { widgets })),
    }),
  );
  ok(await api.post('/apply', { datasets: range(2000, own) }));
  await api.save('object', object('deal', { fields: { ...object('deal').fields, more: { type: 'text' } } }));
  expect(ok(await api.get('/meta/_search?flag=faulty')).total).toBe(0);
  const { issues } = (
    await api.trySave('object', object('lead', { fields: { title: { type: 'text' } } }), '?force=true')
  ).body;
  expect(issues).toHaveLength(800);
  expect(issues.filter(({ message }) => !message.startsWith('In organization "o1234"'))).toEqual([]);
});
