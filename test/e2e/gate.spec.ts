import { join } from 'node:path';
import { dealWith, formula, manifest, object, page } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();
const rulesOf = ({ body }) => body.issues.map(({ rule }) => rule);

it('keeps a policy as a commit: over a restart, and in the past', async () => {
  const api = await sandbox.start();
  const { seq } = ok(await api.put('/policy', { refuse: ['key-unknown'] }));
  await api.restart();
  expect(rulesOf(await api.trySave('page', page('home', { colour: 'red' })))).toEqual(['key-unknown']);
  ok(await api.put('/policy', { refuse: [] }));
  expect([ok(await api.get('/policy')).refuse, ok(await api.get(`/policy?at=${seq}`)).refuse]).toEqual([
    [],
    ['key-unknown'],
  ]);
  expect(ok(await api.get('/log?order=desc')).commits[0].events).toMatchObject([{ event: 'PolicySet' }]);
  expect(outcome(await api.put('/policy', { refuses: [] }))).toBe('400 INVALID_REQUEST');
});

it("keeps a target's own secret in an apply, and refuses one that it does not hold", async () => {
  const [staging, production] = await Promise.all([sandbox.start(), sandbox.start()]);
  const erp = { name: 'erp', driver: 'postgres', active: false, config: { database: 'erp' }, secret: 'marker' };
  ok(await staging.post('/datasources', erp));
  await staging.save('page', page('home'));
  const exported = ok(await staging.get('/export'));
  expect(rulesOf(await production.post('/apply', exported))).toEqual(['secret-missing']);
  const file = join(sandbox.folder({ 'all.json': exported }), 'all.json');
  expect((await sandbox.cli(['apply', file, '--exclude', 'datasource'], production)).stdout).toContain('1 new');
  ok(await production.post('/datasources', erp));
  await production.restart();
  expect(ok(await production.post('/apply', exported)).changes).toEqual([]);
});

it('turns the range of a finding into a line and a column, in every format', async () => {
  const folder = sandbox.folder({
    'a.object.json': '{"fields": {\n  "f": {"type": "formula", "expression": "\\"x\\" + record.nope"}}}',
    'b.object.yaml': 'fields:\n  f:\n    type: formula\n    expression: >\n      1 +\n      record.nope\n',
    'c.object.ts': "export default { fields: {\n  f: { type: 'formula', expression: '\\'x\\' + record.nope' } } };",
  });
  const { stdout } = await sandbox.cli(['check', folder]);
  expect(stdout.match(/\w+:\d+:\d+/g)).toEqual(['json:2:58', 'yaml:6:14', 'ts:2:53']);
});

it.each([
  [
    'an extension that replaces a field',
    { objects: [object('deal')], objectExtensions: [{ extend: 'deal', fields: { title: { type: 'number' } } }] },
  ],
  ["an organization's flow", { hooks: [{ name: 'stamp', _organizationId: 'north' }] }],
  ['a package that is not there', { pages: [page('home', { _packageId: 'com.example.absent' })] }],
  ['a broken formula', { objects: [dealWith({ f: formula('1 +') })] }],
  [
    'a compiled app',
    {
      manifest: manifest('com.example.app'),
      i18n: {},
      objects: [object('deal')],
      data: [{ object: 'deal', records: [] }],
    },
  ],
])('gives the same verdict in check --stored and in apply for %s', async (_, bundle) => {
  const file = join(sandbox.folder({ 'app.json': bundle }), 'app.json');
  const [checked, applied] = await Promise.all([
    sandbox.cli(['check', '--stored', file]),
    sandbox.cli(['apply', file], await sandbox.start()),
  ]);
  const verdictOf = ({ status, stdout }) => [status, stdout.match(/\[[\w-]+\]/g)];
  expect(verdictOf(checked)).toEqual(verdictOf(applied));
  expect(verdictOf(checked)[1]).toHaveLength(1);
});

it('keeps each key of the policy that a change of it leaves out', async () => {
  const api = await sandbox.start();
  ok(await api.put('/policy', { requiredApprovals: 1 }));
  expect(ok(await api.put('/policy', { refuse: ['key-unknown'] }))).toMatchObject({ requiredApprovals: 1 });
  ok(await api.put('/policy', { requiredApprovals: 2 }));
  expect(ok(await api.get('/policy'))).toMatchObject({ refuse: ['key-unknown'], requiredApprovals: 2 });
});

it('stops a deployment that holds a credential, and says how to mark an example', async () => {
  const help = { name: 'help', label: 'Help', description: 'https://bot:made-up@hooks.example.test/in' };
  const { message } = await sandbox
    .start({ definitions: sandbox.folder({ 'page/help.json': help }) })
    .catch((error) => error);
  expect(message).toMatch(/help\.json.*"x-no-secret": \["description"\]/);
  expect(message).not.toContain('made-up');
  const api = await sandbox.start({ definitions: { pages: [{ ...help, 'x-no-secret': ['description'] }] } });
  expect(await api.names('page')).toEqual(['help']);
});

it("keeps the node's own credentials out of the log, even with force", async () => {
  const [api, pasted] = [await sandbox.start(), `ghp_${'x'.repeat(36)}`];
  const refused = [
    await api.trySave('page', page('home', { description: `Bearer ${api.token}` }), '?force=true'),
    await api.trySave('page', page('home'), `?force=true&message=${api.token}`),
    await api.post('/tokens', { name: pasted, roles: ['reader'] }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([422, 422, 400]);
  ok(await api.put('/meta/page/home', page('home'), { 'x-request-id': pasted }));
  expect((await api.get('/log/export')).text).not.toContain(pasted);
});
