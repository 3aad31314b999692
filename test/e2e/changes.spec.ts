import { dashboard, dataset, datasource, manifest, object, page, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes(afterAll);
let [api, writer, lead] = [];

beforeAll(async () => {
  api = await sandbox.start();
  [writer, lead] = [await api.withRoles('writer', ['author']), await api.withRoles('lead', ['publisher'])];
});

async function open(name, who = writer) {
  ok(await who.post('/changes', { name, title: `About ${name}` }));
  return {
    inside: `?change=${name}`,
    review: async (as = api) => ok(await as.get(`/changes/${name}`)),
    act: (verb, body = {}, as = api) => as.post(`/changes/${name}/${verb}`, body),
  };
}

const pathsOf = ({ conflicts }) => conflicts.map(({ path }) => path);

it('shows its edits in every read that takes it, and in no other', async () => {
  const { inside } = await open('reads');
  ok(
    await writer.post(`/apply${inside}`, {
      manifest: manifest('app.reads'),
      objects: [object('lead')],
      datasets: [dataset('leads', 'lead')],
    }),
  );
  await writer.save('dashboard', dashboard('lead_board', 'lead_nothing'), inside);
  const routes = [
    '/meta/dataset',
    '/meta/_search',
    '/meta/diagnostics',
    '/meta/object/lead/references',
    '/export',
    '/packages',
  ];
  for (const route of routes) {
    const shows = async (query) => /leads|lead_board|app.reads/.test(JSON.stringify(ok(await api.get(route + query))));
    expect([route, await shows(''), await shows(inside)]).toEqual([route, false, true]);
  }
  ok(await writer.get(`/export${inside}`));
  for (const route of ['/log/diff', '/meta/_drafts', '/meta/object/lead/history', '/data/lead/1'])
    expect(outcome(await api.get(route + inside))).toBe('400 INVALID_REQUEST');
  expect(outcome(await api.get(`/meta/page${inside}&at=1`))).toBe('400 INVALID_REQUEST');
  expect(outcome(await api.trySave('page', page('draft'), `${inside}&mode=draft`))).toBe('400 INVALID_REQUEST');
  expect(outcome(await (await api.withRoles('reader', ['reader'])).get(`/meta/page${inside}`))).toBe('403 FORBIDDEN');
  expect(outcome(await writer.post('/changes', { name: 'reads' }))).toBe('409 RESOURCE_CONFLICT');
});

it('starts a further edit from the preview, but keeps a conflict that the preview hid', async () => {
  await api.save('page', page('rebased'));
  const { inside, review, act } = await open('rebase');
  const editPreview = async (keys) =>
    writer.save('page', { ...(await writer.read('page', 'rebased', inside)), ...keys }, inside);
  await editPreview({ label: 'mine' });
  await api.save('page', page('rebased', { label: 'theirs', icon: 'star' }));
  await editPreview({ description: 'more' });
  await api.save('page', page('rebased', { label: 'theirs' }));
  expect(pathsOf(await review())).toEqual(['label']);
  ok(await act('resolve', { type: 'page', name: 'rebased', path: 'label', take: 'live' }));
  await editPreview({ description: 'last' });
  ok(await act('merge'));
  expect(await api.read('page', 'rebased')).toEqual(page('rebased', { label: 'theirs', description: 'last' }));
});

it('keeps what both sides added through a further edit', async () => {
  const { inside, review, act } = await open('both-add');
  const made = (label, keys) => object('twice', { label, icon: 'star', fields: { [label]: text }, ...keys });
  await writer.save('object', made('mine'), inside);
  await api.save('object', made('theirs'));
  await writer.save('object', { ...(await writer.read('object', 'twice', inside)), icon: undefined }, inside);
  expect(pathsOf(await review())).toEqual(['label']);
  ok(await act('resolve', { type: 'object', name: 'twice', path: 'label', take: 'change' }));
  ok(await act('merge'));
  expect(await api.read('object', 'twice')).toEqual(
    made('mine', { icon: undefined, fields: { mine: text, theirs: text } }),
  );
});

it('asks again about a value that was given up, when the live one goes back', async () => {
  await api.save('page', page('given_up'));
  const { inside, review, act } = await open('give-up');
  await writer.save('page', page('given_up', { label: 'rejected', icon: 'ok' }), inside);
  await api.save('page', page('given_up', { label: 'hotfix' }));
  ok(await act('resolve', { type: 'page', name: 'given_up', path: 'label', take: 'live' }));
  await api.save('page', page('given_up'));
  expect(pathsOf(await review())).toEqual(['label']);
  ok(await act('resolve', { type: 'page', name: 'given_up', path: 'label', take: 'live' }));
  ok(await act('merge'));
  expect(await api.read('page', 'given_up')).toEqual(page('given_up', { icon: 'ok' }));
});

it('makes a conflict of a move against a delete, and asks for force to prune an object', async () => {
  const bundle = (items) => ({ manifest: manifest('app.pruned'), ...items });
  ok(await api.post('/apply', bundle({ pages: [page('wanders')], objects: [object('pruned')] })));
  await api.install('app.refuge');
  const { inside, review } = await open('prune');
  ok(await writer.post(`/apply${inside}&prune=true&force=true`, bundle({})));
  await api.save('page', page('wanders'), '?package=app.refuge&move=true');
  expect(await review()).toMatchObject({ conflicts: [{ item: { name: 'wanders' }, path: '' }], needsForce: true });
});

it('needs no force to remove a field that only the change has', async () => {
  const { inside } = await open('typo');
  await writer.save('object', object('fresh', { fields: { titel: text } }), inside);
  expect(outcome(await writer.trySave('object', object('fresh', { fields: { title: text } }), inside))).toBe('200');
});

it('shows an error among more warnings than a review lists', async () => {
  const fields = Object.fromEntries(Array.from({ length: 1100 }, (_, at) => [`field_${at}`, text]));
  await api.save('object', object('wide', { fields }));
  const { inside, review } = await open('noisy');
  const bundle = { objects: [object('wide')], datasets: [dataset('lost', 'nothing')] };
  ok(await writer.post(`/apply${inside}&force=true`, bundle));
  const { mergeable, findings } = await review();
  expect([mergeable, findings[0].rule]).toEqual([false, 'object-reference-unknown']);
});

it('makes a conflict of an edit against a delete, and of two moves', async () => {
  for (const id of ['app.one', 'app.two']) await api.install(id);
  for (const name of ['edited', 'deleted', 'moved']) await api.save('page', page(name));
  const { inside, review, act } = await open('whole');
  await writer.save('page', page('edited', { label: 'mine' }), inside);
  ok(await writer.delete(`/meta/page/deleted${inside}`));
  await writer.save('page', page('moved'), `${inside}&package=app.one`);
  ok(await api.delete('/meta/page/edited'));
  await api.save('page', page('deleted', { label: 'theirs' }));
  await api.save('page', page('moved'), '?package=app.two');
  const { conflicts } = await review();
  expect(pathsOf({ conflicts })).toEqual(['', '', '_packageId']);
  for (const { item, path } of conflicts) ok(await act('resolve', { ...item, path, take: 'change' }));
  expect(ok(await act('merge')).changes.map(({ action }) => action)).toEqual(['delete', 'create', 'update']);
  expect((await api.read('page', 'moved'))._packageId).toBe('app.one');
});

it('lets an approval outlive other commits, and lapse at an edit that is undone', async () => {
  const { inside, review, act } = await open('lapse');
  await writer.save('page', page('lapsing'), inside);
  const { digest } = await review();
  ok(await act('approve', { digest }, lead));
  await api.save('page', page('unrelated'));
  expect((await review()).approvals).toMatchObject([{ actor: 'lead', current: true }]);
  await writer.save('page', page('lapsing', { label: 'other' }), inside);
  await writer.save('page', page('lapsing'), inside);
  expect((await review()).approvals).toMatchObject([{ current: false }]);
  expect(outcome(await act('merge', { digest }))).toBe('409 METADATA_CONFLICT');
  ok(await act('drop', { type: 'page', name: 'lapsing' }, lead));
  expect(await review()).toMatchObject({ authors: ['writer', 'lead'], items: [] });
});

it('counts the records that a merge would affect, and asks for force', async () => {
  await api.save('object', object('stock'));
  ok(await api.post('/data/stock', { amount: 3 }));
  const { inside, review, act } = await open('drop-amount');
  await writer.save('object', object('stock', { fields: { title: text } }), `${inside}&force=true`);
  const { findings, needsForce } = await review();
  expect([needsForce, findings.find(({ rule }) => rule === 'records-affected').count]).toEqual([true, 1]);
  expect(outcome(await act('merge'))).toBe('409 DESTRUCTIVE_CHANGE');
  ok(await act('merge', { force: true }));
});

it('keeps a datasource and its secret to those who may see them', async () => {
  const { inside, review, act } = await open('storage');
  expect(outcome(await writer.trySave('datasource', datasource('payroll'), inside))).toBe('403 FORBIDDEN');
  ok(await api.post(`/datasources${inside}`, datasource('payroll', { secret: 'marker-one' })));
  const { digest } = await review();
  ok(await api.patch(`/datasources/payroll${inside}`, { secret: 'marker-two' }));
  expect((await review()).digest).not.toBe(digest);
  expect(await review(lead)).toMatchObject({ items: [], hiddenItems: 1 });
  for (const [verb, body] of [
    ['approve', { digest }],
    ['merge', {}],
    ['drop', { type: 'datasource', name: 'payroll' }],
  ])
    expect(outcome(await act(verb, body, lead))).toBe('403 FORBIDDEN');
  ok(await act('merge'));
  expect(ok(await api.get('/datasources/payroll')).data.datasource.hasSecret).toBe(true);
});

it("keeps an organization's changes apart, in the log too", async () => {
  const [north, south] = await Promise.all(
    ['north', 'south'].map((id) => api.withRoles(`${id}-bot`, ['publisher', 'auditor'], { organizationId: id })),
  );
  const [own] = [await open('tenant', north), await open('tenant')];
  await north.save('page', page('north_page'), own.inside);
  expect((await own.review()).items).toEqual([]);
  expect(ok(await north.get('/changes')).changes).toMatchObject([{ name: 'tenant', itemCount: 1 }]);
  expect(outcome(await south.get('/changes/tenant'))).toBe('404 RESOURCE_NOT_FOUND');
  expect((await south.get('/log?limit=1000')).text).not.toMatch(/"change"|north/);
  ok(await own.act('merge', {}, north));
});

it("hides the message of an edit that also touched another organization's items", async () => {
  const east = await api.withRoles('east-bot', ['author', 'auditor'], { organizationId: 'east' });
  await open('mixed', east);
  const pages = ['east', 'west'].map((id) => page(`${id}_page`, { _organizationId: id }));
  ok(await api.inOrganization('east').post('/apply?change=mixed', { pages, message: 'For the west' }));
  const { text: log } = await east.get('/log?limit=1000');
  expect([log.includes('east_page'), log.includes('west')]).toEqual([true, false]);
});

it('keeps what people wrote out of headers, and shows each change the same after a restart', async () => {
  const { inside, review, act } = await open('words');
  await writer.save('page', page('worded', { label: 'marker' }), inside);
  ok(await act('comment', { message: 'marker comment' }, writer));
  ok(await act('approve', { digest: (await review()).digest, message: 'marker approval' }, lead));
  ok(await act('merge'));
  expect(await review()).toMatchObject({
    status: 'merged',
    items: [{ action: 'create' }],
    comments: [{ message: 'marker comment' }],
  });
  expect(outcome(await writer.trySave('page', page('late'), inside))).toBe('409 RESOURCE_CONFLICT');
  expect((await api.get('/log?limit=1000')).text).not.toMatch(/marker|About/);
  const all = async () => {
    const { changes } = ok(await api.get('/changes'));
    const reviews = changes.map(({ name, organizationId }) =>
      (organizationId ? api.inOrganization(organizationId) : api).get(`/changes/${name}`),
    );
    return [changes, (await Promise.all(reviews)).map(ok)];
  };
  const before = await all();
  await api.restart();
  writer.url = lead.url = api.url;
  expect(await all()).toEqual(before);
  expect((await sandbox.cli(['verify', '--data', api.data])).status).toBe(0);
});

it('warns when a plan would undo a hotfix, and not when the files have it', async () => {
  const rulesFor = async (keys) =>
    ok(await api.post('/plan', { pages: [page('fixed', keys)] })).findings.map(({ rule }) => rule);
  ok(await api.post('/apply', { pages: [page('fixed')] }));
  expect(await rulesFor({ label: 'next' })).toEqual([]);
  await api.save('page', page('fixed', { icon: 'hot' }));
  expect(await rulesFor({ label: 'next' })).toEqual(['overwrites-direct-edit']);
  expect(await rulesFor({ label: 'next', icon: 'hot' })).toEqual([]);

  const blind = await open('blind', api);
  const { advisories } = ok(await api.post(`/apply${blind.inside}`, { pages: [page('fixed', { label: 'next' })] }));
  for (const findings of [advisories, ok(await api.get('/changes/blind')).findings])
    expect(findings.map(({ rule }) => rule)).toEqual(['overwrites-direct-edit']);

  // A merge keeps a hotfix that came while its change was open, so the next release must still be warned of it.
  const { inside, act } = await open('release', api);
  ok(await api.post(`/apply${inside}`, { pages: [page('fixed', { label: 'next', icon: 'hot' })] }));
  await api.save('page', page('fixed', { icon: 'hot', description: 'urgent' }));
  ok(await act('merge'));
  expect(await rulesFor({ label: 'last', icon: 'hot' })).toEqual(['overwrites-direct-edit']);
  expect(await rulesFor({ label: 'last', icon: 'hot', description: 'urgent' })).toEqual([]);
});

it('discards only the drafts that its dry run showed', async () => {
  await api.install('app.drafts');
  const draft = (name) => api.save('page', page(name), '?mode=draft&package=app.drafts');
  await draft('seen');
  const { plan } = ok(await api.post('/packages/app.drafts/discard-drafts?dryRun=true')).data;
  await draft('unseen');
  expect(outcome(await api.post(`/packages/app.drafts/discard-drafts?expect=${plan}`))).toBe('409 METADATA_CONFLICT');
});

it('resolves a conflict only against the live value that was seen', async () => {
  await api.save('page', page('seen', { icon: 'base' }));
  const { inside, act } = await open('seen');
  await writer.save('page', page('seen', { icon: 'mine' }), inside);
  const resolve = async (seen) =>
    outcome(await act('resolve', { type: 'page', name: 'seen', path: 'icon', take: 'change', seen }));
  await api.save('page', page('seen', { icon: 'newer' }));
  expect([await resolve('older'), await resolve(null)]).toEqual(['409 METADATA_CONFLICT', '409 METADATA_CONFLICT']);
  await api.save('page', page('seen'));
  expect([await resolve('newer'), await resolve(null)]).toEqual(['409 METADATA_CONFLICT', '200']);
});

it('keeps a credential out of its edits, comments and messages, unless it is forced', async () => {
  const url = 'https://bot:made-up@hooks.example.test/in';
  const { inside } = await open('leak');
  for (const attempt of [
    (more) => writer.trySave('page', page('leak', { description: url }), `${inside}${more}`),
    (more) => writer.trySave('page', page('told'), `${inside}&message=${encodeURIComponent(url)}${more}`),
    (more) => writer.post(`/changes/leak/comment?${more}`, { message: url }),
    (more) => writer.post(`/changes?${more}`, { name: 'titled', title: url }),
  ]) {
    expect(outcome(await attempt(''))).toBe('422 INVALID_METADATA');
    ok(await attempt('&force=true'));
  }
});
