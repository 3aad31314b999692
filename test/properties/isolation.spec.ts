import fc from 'fast-check';
import {
  dataset,
  divided,
  extension,
  formula,
  listView,
  lookup,
  object,
  page,
  script,
  shared,
  text,
} from '../../libs/catalog/src/testing/bodies';
import { RECORD_STORES } from '../records/stores';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { seed } from '../support/seed';

const sandbox = useNodes();
const { record, constantFrom, dictionary, nat, oneof, tuple } = fc;
const number = { type: 'number' };
const countOf = (name) => ({ type: 'summary', summaryOperations: { object: name, field: 'id', function: 'count' } });

const APP = {
  objects: [
    divided('deal', {
      code: { ...text, unique: true },
      serial: { type: 'autonumber' },
      parent: lookup('deal'),
      country: lookup('country'),
      lines: countOf('line'),
    }),
    divided('line', { deal: { type: 'master_detail', reference: 'deal' }, of: formula('record.deal.title') }),
    shared('country', { deals: countOf('deal'), showcase: { ...lookup('deal'), deleteBehavior: 'restrict' } }),
    object('payroll'),
  ],
  datasets: [dataset('deals', 'deal')],
  pages: [page('home')],
};

const ownField = constantFrom(
  text,
  number,
  { ...text, unique: true },
  { type: 'autonumber' },
  { ...lookup('deal'), deleteBehavior: 'restrict' },
  { ...lookup('country'), deleteBehavior: 'cascade' },
  lookup('visit'),
  formula('record.country.deals'),
);
const ownFields = dictionary(constantFrom('tier', 'rank'), ownField, { minKeys: 1 });
const target = constantFrom('deal', 'deal', 'deal', 'line', 'visit', 'country', 'payroll');
const item = constantFrom('object/deal', 'object/visit', 'object_extension/deal', 'page/home', 'view/deal.mine');
/** Stands for the id of a record that was made before: one's own, or the other organization's. */
const anId = tuple(constantFrom('own', 'own', 'foreign'), nat(5)).map(([whose, at]) => `<${whose} ${at}>`);
const value = oneof(constantFrom('a', 'b', 1, 2), anId);
const values = oneof(
  record({ title: constantFrom('a', 'b'), code: constantFrom('A', 'B', 'C') }, { requiredKeys: [] }),
  record({ country: constantFrom('fr'), parent: anId }, { requiredKeys: ['country'] }),
  record({ tier: value }),
  record({ rank: value }),
  record({ deal: anId }),
  record({ id: anId }),
  record({ organization_id: constantFrom('<self>', '<other>') }),
);
const saving = (type, body) => ['PUT', `/meta/${type}/${body.name}?force=true`, body];

const metadataWrite = oneof(
  ownFields.map((fields) => saving('object_extension', extension('deal', fields))),
  ownFields.map((fields) => saving('object', { name: 'visit', fields: { title: text, ...fields } })),
  constantFrom(
    saving('object_extension', extension('deal', {}, { name: 'rules', validations: [script("record.title == 'a'")] })),
    saving('object_extension', extension('deal', {}, { name: 'keys', indexes: [{ fields: ['title'], unique: true }] })),
    saving('view', listView('deal', 'mine', { columns: ['tier'] })),
    saving('page', page('home', { label: 'Ours' })),
    ['POST', '/meta/object/deal/rename', { field: 'tier', to: 'rank' }],
    ['POST', '/meta/object/visit/rename', { to: 'call' }],
    ['PUT', '/meta/page/home?mode=draft', page('home', { label: 'Soon' })],
    ['POST', '/changes', { name: 'next' }],
  ),
  item.map((path) => ['DELETE', `/meta/${path}?force=true`]),
  item.map((path) => ['POST', `/meta/${path}/rollback`, { toVersion: 1 }]),
);
const request = oneof(
  { weight: 3, arbitrary: metadataWrite },
  { weight: 6, arbitrary: tuple(target, values).map(([name, body]) => ['POST', `/data/${name}`, body]) },
  tuple(target, values, values).map(([name, ...batch]) => ['POST', `/data/${name}/createMany`, batch]),
  tuple(target, anId, values).map(([name, id, body]) => ['PATCH', `/data/${name}/${id}`, body]),
  tuple(constantFrom('GET', 'DELETE'), target, anId).map(([method, name, id]) => [method, `/data/${name}/${id}`]),
  tuple(target, values).map(([name, where]) => ['POST', `/data/${name}/query`, { where }]),
);
const SURVEY = [
  ...['deal', 'line', 'visit', 'call', 'country'].map((name) => `/data/${name}`),
  ...['', '/object', '/object_extension', '/page', '/view', '/diagnostics', '/_drafts'].map((route) => `/meta${route}`),
  ...['layers', 'history', 'references'].flatMap((part) =>
    ['object/deal', 'object/visit', 'page/home'].map((path) => `/meta/${path}/${part}`),
  ),
  '/export',
  '/changes',
].map((route) => ['GET', route]);

const POSITIONS = /^(seq|at|head|commitId|requestId|tokenId|\w+Seq)$/;

/** One organization on one server, with the ids of the records that it has made. */
async function tenant(server, name) {
  const api = await server.withRoles(name, ['publisher', 'auditor', 'data-writer'], { organizationId: name });
  const ids: string[] = [];
  const send = async ([method, route, body]: unknown[], other) => {
    const fill = (template) =>
      template
        ?.replace(/<(own|foreign) (\d)>/g, (_, whose, at) => (whose === 'own' ? ids : other.ids).at(-1 - at) ?? 'none')
        .replace('<self>', name)
        .replace('<other>', other.name);
    const reply = await api.request(method, fill(route), fill(JSON.stringify(body)));
    if (reply.status === 201 && String(route).startsWith('/data'))
      ids.push(...(reply.body.records ?? [reply.body]).map(({ id }) => id));
    const seen = JSON.stringify(reply.body, (key, found) => (POSITIONS.test(key) ? undefined : found))
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'time')
      .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, (id) => `id ${ids.indexOf(id)}`);
    return { call: `${method} ${route}`, status: reply.status, body: JSON.parse(seen) };
  };
  return { name, ids, send };
}

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`on ${store}`, () => {
    it('an organization gets the same replies, whatever another one does', async () => {
      const start = async () => {
        const server = await sandbox.start({ env: await env() });
        ok(await server.post('/apply', APP));
        ok(await server.post('/data/country', { id: 'fr' }));
        return server;
      };
      const [quiet, busy] = await Promise.all([start(), start()]);
      let [runs, othersWrites] = [0, 0];
      await fc.assert(
        fc.asyncProperty(fc.array(tuple(request, request), { minLength: 30, maxLength: 40 }), async (turns) => {
          const name = `north_${++runs}`;
          const [alone, beside, other] = [
            await tenant(quiet, name),
            await tenant(busy, name),
            await tenant(busy, `south_${runs}`),
          ];
          const compare = async (ours) => {
            const [expected, actual] = await Promise.all([alone.send(ours, other), beside.send(ours, other)]);
            expect(actual).toEqual(expected);
            expect(actual.status).toBeLessThan(500);
          };
          for (const [theirs, ours] of turns) {
            // Doing the same first is what would clash, if anything could.
            for (const step of [theirs, ours]) if ((await other.send(step, beside)).status === 201) othersWrites++;
            await compare(ours);
          }
          for (const read of SURVEY) await compare(read);
        }),
        { seed, numRuns: 8, endOnFailure: true },
      );
      expect(othersWrites).toBeGreaterThan(20);
    }, 120_000);
  });
}
