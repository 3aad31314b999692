import { dashboard, dataset, datasource, listView, object, page, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes(afterAll);
let api;
const rename = (item, body, query = '') => api.post(`/meta/${item}/rename${query}`, body);
const listed = ({ changes }) => changes.map(({ action, type, name }) => `${action} ${type}/${name}`).sort();
const define = async (name) =>
  ok(
    await api.post('/apply', {
      objects: [object(name)],
      datasets: [dataset(`${name}s`, name)],
      views: [listView(name, 'all')],
    }),
  );

beforeAll(async () => {
  api = await sandbox.start();
});

it('previews every edit, and commits them at once', async () => {
  await define('deal');
  const { seq } = await api.head();
  const { edits } = ok(await rename('object/deal', { field: 'title', to: 'subject' }, '?dryRun=true'));
  expect(edits.map(({ renamed, added, removed, changed }) => renamed ?? [...added, ...removed, ...changed])).toEqual(
    expect.arrayContaining([
      [{ part: 'field', from: 'title', to: 'subject' }],
      [{ path: expect.stringMatching(/^dimensions.*field$/), from: 'title', to: 'subject' }],
    ]),
  );
  const renamed = ok(await rename('object/deal', { to: 'sale' }));
  expect([renamed.seq, listed(renamed)]).toEqual([
    seq + 1,
    ['rename object/sale', 'rename view/sale.all', 'update dataset/deals'],
  ]);
  expect(ok(await api.get('/meta/_search?flag=deleted')).items).toEqual([]);
});

it('refuses what makes no sense, with a clear code', async () => {
  await define('lead');
  const replies = [
    await rename('object/nothing', { to: 'other' }),
    await rename('object/lead', { field: 'nothing', to: 'other' }),
    await rename('object/lead', { to: 'Not a name' }),
    await rename('object/lead', { measure: 'total', to: 'sum' }),
    await rename('dataset/leads', { measure: 'total', dimension: 'by_title', to: 'sum' }),
    await api.post('/meta/object/lead/rename', { to: 'other' }, { 'if-match': `"sha256:${'0'.repeat(64)}"` }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([404, 404, 400, 400, 400, 409]);
});

it('keeps one history across names, and gives a new item of the old name its own', async () => {
  await api.save('page', page('first'));
  await api.save('page', page('first', { label: 'Edited' }));
  ok(await rename('page/first', { to: 'second' }));
  ok(await rename('page/second', { to: 'third' }));
  expect((await api.get('/meta/page/first')).body.renamedTo).toBe('third');
  await api.save('page', page('first'));
  await api.restart();
  const history = async (name, query = '') =>
    ok(await api.get(`/meta/page/${name}/history${query}`)).events.map(({ op, ref }) => `${op} ${ref.name}`);
  expect(await history('third')).toEqual(['create first', 'update first', 'rename second', 'rename third']);
  expect(await history('third', '?order=desc&limit=3')).toEqual(['rename third', 'rename second', 'update first']);
  expect(await history('first')).toEqual(['create first']);
  expect(ok(await api.get('/meta/page/third/diff')).changed).toEqual([{ path: 'name', from: 'second', to: 'third' }]);
  expect(ok(await api.get('/meta/page/third/audit')).events).toHaveLength(4);
  expect(outcome(await api.post('/meta/page/third/rollback', { toVersion: 1 }))).toBe('409 RESOURCE_CONFLICT');
});

it('shows renamedFrom as a rename in a plan, and suggests it for a removal beside an addition', async () => {
  await define('quote');
  const planFor = async (fields, more = {}) =>
    ok(await api.post('/plan', { objects: [{ name: 'quote', fields, ...more }] }));
  const { title, amount } = object('quote').fields;
  expect((await planFor({ title, value: amount })).findings[0].hint).toContain('renamedFrom');
  const plan = await planFor(
    { title, value: { ...amount, renamedFrom: 'amount' } },
    { name: 'offer', renamedFrom: 'quote' },
  );
  expect([plan.refusal, listed(plan)]).toEqual([
    undefined,
    ['rename object/offer', 'rename view/offer.all', 'update dataset/quotes'],
  ]);
  expect(plan.changes[0]).toMatchObject({
    renamedFrom: 'quote',
    renamed: [{ from: 'amount', to: 'value' }],
    removed: [],
  });
});

it('is kept by a change, beside its edits, and reviewed with the dependants of that moment', async () => {
  await define('case');
  ok(await api.post('/changes', { name: 'words' }));
  ok(await rename('object/case', { to: 'ticket' }, '?change=words'));
  await api.save('object', object('ticket', { label: 'Ticket' }), '?change=words');
  await api.save('view', listView('case', 'late'));
  await api.restart();
  const reviewed = async () => listed({ changes: ok(await api.get('/changes/words')).items });
  const expected = [
    'rename object/ticket',
    'rename view/ticket.all',
    'rename view/ticket.late',
    'update dataset/cases',
  ];
  expect(await reviewed()).toEqual(expected);
  expect(listed(ok(await api.post('/changes/words/merge', {})))).toEqual(expected);
  expect([await reviewed(), (await api.read('object', 'ticket')).label]).toEqual([expected, 'Ticket']);
});

it('stops a change whose subject is gone', async () => {
  await api.save('page', page('intro'));
  ok(await api.post('/changes', { name: 'renames' }));
  ok(await rename('page/intro', { to: 'welcome' }, '?change=renames'));
  ok(await api.delete('/meta/page/intro'));
  const merge = await api.post('/changes/renames/merge', {});
  expect([outcome(merge), merge.body.issues[0].rule]).toEqual(['409 METADATA_CONFLICT', 'rename-stale']);
});

it('needs the role of each change, and tells an organization nothing of another', async () => {
  await define('plot');
  await api.inOrganization('north').save('dashboard', dashboard('board', 'plots'));
  ok(await api.post('/datasources', datasource('spare')));
  const [publisher, tenant] = [
    await api.withRoles('lead', ['publisher']),
    await api.withRoles('south', ['publisher'], { organizationId: 'south' }),
  ];
  const replies = [
    await publisher.post('/meta/datasource/spare/rename', { to: 'other' }),
    await tenant.post('/meta/dataset/plots/rename?dryRun=true', { to: 'other' }),
  ];
  expect(replies.map(({ status, text: said }) => [status, said.includes('north')])).toEqual([
    [403, false],
    [404, false],
  ]);
  const { changes } = ok(await publisher.post('/meta/dataset/plots/rename', { to: 'charts' }));
  expect(changes).toContainEqual({ type: 'dashboard', name: 'board', organizationId: 'north', action: 'update' });
});

it('works from the command line, and leaves a log that verifies and replays', async () => {
  await api.save('object', { name: 'tool', fields: { size: text } });
  const run = async (...args) => (await sandbox.cli(args, api)).stdout;
  expect(await run('rename', 'object', 'tool', 'width', '--field', 'size', '--dry-run')).toMatch(
    /field width, renamed from size.*Nothing was written/s,
  );
  expect(await run('rename', 'object', 'tool', 'gadget')).toMatch(/object\/gadget, renamed from tool.*Committed/s);
  expect(await run('log', '-n', '1')).toContain('(renamed from tool)');
  expect((await sandbox.cli(['verify', '--data', api.data])).status).toBe(0);
  expect(JSON.parse(await run('replay', '--data', api.data)).objects).toContainEqual(
    expect.objectContaining({ name: 'gadget' }),
  );
});
