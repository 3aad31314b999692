import fc from 'fast-check';
import { RECORD_STORES } from '../records/stores';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { seed } from '../support/seed';
import { AccessModel, bundleOf, data, ME, OBJECTS, policy, values } from './access-model';

const sandbox = useNodes(afterAll);
const { constantFrom, nat, record } = fc;
const RUNS = Number(process.env.METALEDGER_TEST_RUNS ?? 12);
const STAMPS = { created_at: '2030-01-01T00:00:00Z', updated_at: '2030-01-01T00:00:00Z' };
const SERVICE_KEYS = /^(created_|updated_|organization_id|owning_)/;

let members = 0;

/** Gives a server a policy and records, and returns a member's way to call it, in which its name is `ME`. */
async function arrange(server, given, rows, name = `member_${++members}`) {
  const named = (value) => value && JSON.parse(JSON.stringify(value).replaceAll(ME, name));
  ok(await server.post('/apply?force=true', named(bundleOf(given))));
  const operations = [];
  for (const object of OBJECTS.toReversed())
    for (const { id } of ok(await server.get(`/data/${object}?select=id`)).records)
      operations.push({ object, action: 'delete', id });
  for (const object of OBJECTS)
    for (const row of rows[object]) operations.push({ object, action: 'create', data: { ...named(row), ...STAMPS } });
  ok(await server.post('/batch?migrate=true', { operations }));
  const { positions, ...attributes } = given.user;
  const api = await server.withRoles(name, [], {
    permissionSets: given.sets.map((_, at) => `set_${at}`),
    positions,
    attributes,
  });
  return async (method, route, body?) => {
    const { status, text, headers } = await api.request(method, route, named(body));
    return {
      status,
      etag: headers.get('etag'),
      body: { ...JSON.parse(text.replaceAll(name, ME)), requestId: undefined },
    };
  };
}

const plain = (row) => Object.fromEntries(Object.entries(row).filter(([key]) => !SERVICE_KEYS.test(key)));
const byId = (rows) => rows.toSorted((left, right) => (left.id < right.id ? -1 : 1));

const write = record({
  action: constantFrom('create', 'update', 'update', 'upsert', 'delete'),
  route: constantFrom('alone', 'many', 'bulk', 'batch'),
  object: constantFrom(...OBJECTS),
  at: nat(4),
  link: fc.option(nat(4)),
  values,
  keys: fc.subarray(['title', 'region', 'amount', 'owner_id', 'link'], { maxLength: 2 }),
});

/** Sends one write by any of the routes that can carry it. */
async function statusOf(call, route, action, object, id, sent) {
  const inRow = ({ status, body }) => (status >= 400 ? status : (body.results[0].errors?.[0].httpStatus ?? 200));
  const row = { id, data: action === 'delete' ? undefined : sent };
  const path = `/data/${object}`;
  if (route === 'bulk' || action === 'upsert')
    return inRow(await call('POST', `${path}/batch`, { operation: action, records: [row] }));
  if (route === 'batch') return (await call('POST', '/batch', { operations: [{ object, action, ...row }] })).status;
  if (action === 'create')
    return (await call('POST', ...(route === 'many' ? [`${path}/createMany`, [sent]] : [path, sent]))).status;
  if (route === 'alone')
    return (await call(action === 'update' ? 'PATCH' : 'DELETE', `${path}/${id}`, row.data)).status;
  return inRow(await call('POST', `${path}/${action}Many`, action === 'update' ? { records: [row] } : { ids: [id] }));
}

async function expectReads(call, model: AccessModel) {
  for (const object of OBJECTS) {
    const { status, body } = await call('GET', `/data/${object}?sort=id`);
    const rows = byId(model.visible(object)).map((row) => model.shown(object, row));
    expect([object, status, body.total, body.records?.map(plain)]).toEqual(
      model.may(object, 'read') ? [object, 200, rows.length, rows] : [object, 403, undefined, undefined],
    );
  }
  const { status, body } = await call('POST', '/data/deal/query', {
    where: { 'firm.amount': { $gt: 1 } },
    expand: ['firm'],
  });
  const firmOf = (deal) => model.visible('firm').find(({ id }) => id === deal.firm);
  const found = byId(model.visible('deal').filter((deal) => firmOf(deal)?.amount > 1));
  expect([status, body.records?.map(({ id, firm }) => [id, plain(firm)])]).toEqual(
    model.may('deal', 'read') && model.may('firm', 'read') && !model.isHidden('firm', 'amount')
      ? [200, found.map((deal) => [deal.id, model.shown('firm', firmOf(deal))])]
      : [403, undefined],
  );
}

const READS = [
  ...OBJECTS.flatMap((object) =>
    [
      '',
      '?top=1',
      '?top=1&skip=1',
      '?sort=-amount',
      '?search=oak',
      '?region=north',
      '?select=amount,title',
      `/${object[0]}0`,
      `/${object[0]}x0`,
    ].map((rest) => `/data/${object}${rest}`),
  ),
  ...['sort=-total', 'sort=double', 'filter=["total",">",2]'].map((query) => `/data/firm?${query}`),
  ...['expand=firm', 'sort=cap', 'sort=firm.total', 'firm.region=north', 'search=oak&searchFields=firm'].map(
    (query) => `/data/deal?${query}`,
  ),
  ...['expand=deal.firm', 'filter=["deal.firm.amount","isNull"]', 'sort=deal.title'].map(
    (query) => `/data/line?${query}`,
  ),
];

/** The same rows with other values wherever a member cannot see them, and with more rows that it cannot see. */
function twinOf(given, rows, others) {
  const seenIn = (some) => {
    const model = new AccessModel(given, some);
    return JSON.stringify(OBJECTS.map((object) => model.visible(object).map((row) => model.shown(object, row))));
  };
  let [twin, differences] = [rows, 0];
  const attempt = (object, list) => {
    const next = { ...twin, [object]: list };
    if (JSON.stringify(next) !== JSON.stringify(twin) && seenIn(next) === seenIn(rows))
      [twin, differences] = [next, differences + 1];
  };
  for (const object of OBJECTS)
    others[object].forEach((other, at) => {
      for (const key in other)
        if (key !== 'id') attempt(object, twin[object].with(at, { ...twin[object][at], [key]: other[key] }));
      attempt(object, [...twin[object], { ...other, id: `${object[0]}x${at}` }]);
    });
  return { twin, differences };
}

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`on ${store}`, () => {
    let server;
    beforeAll(async () => (server = await sandbox.start({ env: await env() })));

    it('every record route holds a member to what a plain model allows', async () => {
      const statuses = new Set();
      const property = fc.asyncProperty(
        policy,
        data,
        fc.array(write, { minLength: 12, maxLength: 12 }),
        async (given, rows, writes) => {
          const [call, model] = [await arrange(server, given, rows), new AccessModel(given, rows)];
          await expectReads(call, model);
          for (const [step, { action, route, object, at, link, values: all, keys }] of writes.entries()) {
            const target = { deal: 'firm', line: 'deal' }[object];
            const entries = keys.flatMap((key) =>
              key !== 'link'
                ? [[key, all[key]]]
                : target
                  ? [[target, link === null ? null : `${target[0]}${link}`]]
                  : [],
            );
            const isNew =
              action === 'create' ||
              (action === 'upsert' && !model.reaches(object, model.find(object, `${object[0]}${at}`)));
            const id = isNew ? `${object[0]}n${step}` : `${object[0]}${at}`;
            const sent = { ...Object.fromEntries(entries), ...(isNew && { id }) };
            const mayTry = action !== 'upsert' || (model.may(object, 'create') && model.may(object, 'edit'));
            const expected =
              action === 'delete' ? model.delete(object, id) : mayTry ? model.write(object, id, sent) : 403;
            const status = await statusOf(call, route, action, object, id, sent);
            expect([action, object, id, sent, Math.max(status, 201)]).toEqual([
              action,
              object,
              id,
              sent,
              Math.max(expected, 201),
            ]);
            statuses.add(expected);
          }
          await expectReads(call, model);
        },
      );
      await fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true, unbiased: true });
      expect([...statuses]).toEqual(expect.arrayContaining([200, 201, 403, 404]));
    }, 600_000);

    it('two databases that differ only in what a member may not see give it the same answers', async () => {
      const other = await sandbox.start({ env: await env() });
      let differing = 0;
      const property = fc.asyncProperty(policy, data, data, async (given, rows, others) => {
        const { twin, differences } = twinOf(given, rows, others);
        differing += differences;
        const name = `member_${++members}`;
        const calls = await Promise.all([arrange(server, given, rows, name), arrange(other, given, twin, name)]);
        for (const route of READS) {
          const [one, two] = await Promise.all(calls.map((call) => call('GET', route)));
          expect([route, two]).toEqual([route, one]);
          expect(one.status).toBeLessThan(500);
        }
      });
      await fc.assert(property, { seed, numRuns: Math.ceil(RUNS / 3), endOnFailure: true, unbiased: true });
      expect(differing).toBeGreaterThan(10);
    }, 600_000);
  });
}
