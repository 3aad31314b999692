import { dashboard, dataset, datasource, manifest, object, page } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import type { Server } from '../support/server';

const sandbox = useNodes(afterAll);
let api: Server;

beforeAll(async () => {
  api = await sandbox.start({
    definitions: {
      manifest: manifest('coded'),
      pages: [page('welcome')],
      datasources: [datasource('crm', { config: { password: 'marker-1' } })],
    },
  });
});

describe('an item', () => {
  it('goes from draft to deletion and back, and tells its history', async () => {
    const route = '/meta/pages/story';
    const { version } = await api.save('page', page('story', { label: 'one' }), '?mode=draft');
    expect(outcome(await api.get(route))).toBe('404 RESOURCE_NOT_FOUND');
    expect(await api.names('page', '?preview=draft')).toContain('story');
    expect(ok(await api.get('/meta/_drafts?type=page')).drafts).toMatchObject([
      { name: 'story', updatedBy: 'admin', packageId: null },
    ]);
    expect(ok(await api.post(`${route}/publish`, { message: 'go' }))).toMatchObject({ version, state: 'active' });
    await api.save('page', page('story', { label: 'two' }));
    expect(ok(await api.get(`${route}/diff`))).toMatchObject({
      fromVersion: 2,
      toVersion: 3,
      changed: [{ path: 'label', from: 'one', to: 'two' }],
    });
    expect([ok(await api.delete(route)).reset, ok(await api.delete(route)).reset]).toEqual([true, false]);
    expect(ok(await api.post(`${route}/rollback`, { toVersion: 1 }))).toMatchObject({
      version,
      restoredFromVersion: 1,
    });
    expect(ok(await api.get(`${route}/published`))).toEqual(page('story', { label: 'one' }));

    const { events } = ok(await api.get(`${route}/history`));
    expect(events.map(({ op, state }) => `${op} ${state}`)).toEqual([
      'create draft',
      'publish active',
      'update active',
      'delete active',
      'revert active',
    ]);
    expect(events[2]).toMatchObject({ parentHash: version, ref: { org: null, type: 'page', name: 'story' } });
    expect(ok(await api.get(`${route}/history?sinceSeq=${events[0].seq}&limit=1`)).events).toMatchObject([
      { version: 2, message: 'go' },
    ]);
  });

  it('has an ETag that changes with all that is shown, and serves as If-Match', async () => {
    const etag = async () => (await api.get('/meta/page/tagged')).headers.get('etag');
    await api.install('tags');
    await api.save('page', page('tagged'));
    const plain = await etag();
    await api.save('page', page('tagged'), '?package=tags');
    expect((await api.get('/meta/page/tagged', { 'if-none-match': plain })).status).toBe(200);
    const packaged = await etag();
    expect((await api.get('/meta/page/tagged', { 'if-none-match': `W/${packaged}` })).status).toBe(304);
    const racers = await Promise.all(
      [1, 2, 3, 4].map((n) =>
        api.put('/meta/page/tagged', page('tagged', { label: `racer ${n}` }), { 'if-match': packaged }),
      ),
    );
    expect(racers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(outcome(await api.put('/meta/page/tagged', page('tagged'), { 'if-none-match': '*' }))).toBe(
      '409 METADATA_CONFLICT',
    );
  });

  it('is listed by name, in pages, under an ETag', async () => {
    ok(
      await api.post('/apply', {
        hooks: ['c', 'a', 'b'].map((name) => ({ name, object: name === 'b' ? 'sys_user' : 'sys_other' })),
      }),
    );
    expect(ok(await api.get('/meta/hook?limit=1&offset=1'))).toEqual({
      type: 'hook',
      items: [{ name: 'b', object: 'sys_user' }],
      total: 3,
    });
    expect(await api.names('hook', '?object=sys_other')).toEqual(['a', 'c']);
    const unchanged = { 'if-none-match': (await api.get('/meta/hook')).headers.get('etag') };
    expect((await api.get('/meta/hook', unchanged)).status).toBe(304);
    await api.save('hook', { name: 'a' });
    expect((await api.get('/meta/hook', unchanged)).status).toBe(200);
    expect(ok(await api.get('/meta/_search?q=welc&flag=code'))).toMatchObject({
      items: [{ name: 'welcome', packageId: 'coded' }],
      types: { page: 1 },
    });
  });
});

it('gives a dry run the verdict of the write, and appends nothing', async () => {
  const head = await api.head();
  expect(await api.save('page', page('rehearsed', { colour: 'red' }), '?dryRun=true')).toMatchObject({
    dryRun: true,
    advisories: [{ rule: 'key-unknown' }],
  });
  expect(outcome(await api.trySave('page', page('rehearsed', { object: 'nothing' }), '?dryRun=true'))).toBe(
    '422 INVALID_METADATA',
  );
  expect(ok(await api.post('/packages?dryRun=true', manifest('rehearsed'))).data).toMatchObject({
    dryRun: true,
    manifest: { id: 'rehearsed' },
  });
  ok(await api.post('/datasources?dryRun=true', datasource('rehearsed', { secret: 'x' })));
  expect(await api.head()).toEqual(head);
});

it.each([
  ['PUT', '/meta/pagez/x', {}, '400 INVALID_REQUEST', /"pagez".*"page/],
  ['GET', `/meta/page/${'x'.repeat(200)}`, undefined, '400 INVALID_REQUEST', /128 characters/],
  ['GET', '/meta/page/%E0%A4%A', undefined, '400 INVALID_REQUEST', /url/i],
  ['PUT', '/meta/page/x?mode=drfat', page('x'), '400 INVALID_REQUEST', /mode must be one of/],
  ['PUT', '/meta/page/x?state=draft', page('x'), '400 INVALID_REQUEST', /"state"/],
  ['PUT', '/meta/page/x?force=true&force=false', page('x'), '400 INVALID_REQUEST', /more than once/],
  ['PUT', '/meta/page/x', '{"password": marker-2}', '400 INVALID_REQUEST', /not valid JSON/],
  ['PUT', '/meta/page/x', Buffer.from('{"label":"caf\xe9"}', 'latin1'), '400 INVALID_REQUEST', /UTF-8/],
  ['PUT', '/meta/hook/x', '{"id": 12345678901234567891}', '400 INVALID_REQUEST', /as a string/],
  ['PUT', '/meta/page/x', [], '400 INVALID_REQUEST', /JSON object/],
  ['PUT', '/meta/datasource/test', datasource('test'), '400 INVALID_REQUEST', /a route uses it/],
  ['POST', '/meta/page/x/publish', { forse: true }, '400 INVALID_REQUEST', /"force"/],
  ['POST', '/meta/page/x/rollback', {}, '400 INVALID_REQUEST', /toVersion is required/],
  ['POST', '/packages', { manifest: manifest('app', { version: 'one' }) }, '400 VALIDATION_ERROR', /version/],
  ['POST', '/apply', { pages: [page('x'), { name: 'Y' }, 3] }, '400 INVALID_REQUEST', /"Y"/],
  ['PUT', '/meta/page/welcome', page('welcome'), '403 NOT_OVERRIDABLE', /bundle\.json/],
  ['GET', '/nowhere', undefined, '404 RESOURCE_NOT_FOUND', /nowhere/],
])('answers %s %s in the one error shape, and appends nothing', async (method, route, body, expected, cause) => {
  const head = await api.head();
  const reply = await api.request(method, route, body);
  expect(outcome(reply)).toBe(expected);
  expect(reply.body).toMatchObject({
    success: false,
    message: expect.stringMatching(cause),
    error: reply.body.message,
    requestId: expect.any(String),
    issues: expect.any(Array),
  });
  expect(reply.text).not.toContain('marker');
  expect(await api.head()).toEqual(head);
});

it('pages drafts and diagnostics, and counts them all', async () => {
  const own = await sandbox.start();
  for (const name of ['a', 'b', 'c']) {
    await own.save('page', page(name, { oddity: 1, quirk: 2 }));
    await own.save('page', page(name), '?mode=draft');
  }
  expect(ok(await own.get('/meta/_drafts?offset=1&limit=1'))).toMatchObject({ drafts: [{ name: 'b' }], total: 3 });
  expect(ok(await own.get('/meta/diagnostics?offset=1&limit=1'))).toMatchObject({
    entries: [{ name: 'b', findings: [{ path: 'oddity' }, { path: 'quirk' }] }],
    total: 3,
  });
});

describe('a package', () => {
  const route = '/packages/shop';
  const data = (reply) => ok(reply).data;

  it('is published, reverted, rolled back, disabled, exported and deleted', async () => {
    await api.install('shop');
    expect(outcome(await api.post('/packages', manifest('shop')))).toBe('409 RESOURCE_CONFLICT');
    await api.save('dashboard', dashboard('sales', 'orders'), '?mode=draft&package=shop');
    await api.save('object', object('order'), '?mode=draft&package=shop');
    expect(data(await api.post(`${route}/publish-drafts`)).failed.map(({ name, code }) => `${name} ${code}`)).toEqual([
      'sales INVALID_METADATA',
      'order BATCH_ABORTED',
    ]);
    await api.save('dataset', dataset('orders', 'order'), '?mode=draft&package=shop');
    const { commitId } = data(await api.post(`${route}/publish-drafts`));

    await api.save('object', object('order', { label: 'edited' }));
    await api.save('page', page('extra'), '?package=shop');
    const { commits } = data(await api.get(`${route}/commits`));
    expect(commits.map(({ items }) => items.map(({ prevVersion }) => prevVersion))).toEqual([
      [null],
      [2],
      [null, null, null],
    ]);
    expect(outcome(await api.post(`${route}/commits/${commitId}/revert`))).toBe('409 METADATA_CONFLICT');
    expect(outcome(await api.post(`/packages/coded/commits/${commitId}/revert`))).toBe('404 COMMIT_NOT_FOUND');
    expect(data(await api.post(`${route}/rollback`, { commitId })).revertedCommits).toEqual([
      commits[0].id,
      commits[1].id,
    ]);

    expect(data(await api.patch(`${route}/disable`)).enabled).toBe(false);
    expect(await api.names('object', '?package=shop')).toEqual([]);
    expect(data(await api.get(`${route}/export`))).toEqual({
      identities: [],
      manifest: manifest('shop'),
      dashboards: [dashboard('sales', 'orders')],
      datasets: [dataset('orders', 'order')],
      objects: [object('order')],
    });
    expect(data(await api.patch(route, { version: '2.0.0' })).manifest.version).toBe('2.0.0');
    ok(await api.delete(route));
    expect(outcome(await api.get(route))).toBe('404 RESOURCE_NOT_FOUND');
  });

  it('blames the draft that breaks something outside it', async () => {
    await api.install('core');
    ok(
      await api.post('/apply', {
        objects: [{ ...object('base'), _packageId: 'core' }],
        datasets: [dataset('outside', 'base')],
      }),
    );
    await api.save('object', { name: 'base', fields: {} }, '?mode=draft&force=true');
    await api.save('page', page('innocent'), '?mode=draft&package=core');
    expect(data(await api.post('/packages/core/publish-drafts')).failed).toMatchObject([
      { name: 'base', issues: [{ item: { name: 'outside' } }, {}] },
      { code: 'BATCH_ABORTED' },
    ]);
    expect(data(await api.post('/packages/core/discard-drafts')).discardedCount).toBe(2);
  });
});

it('lists a move among the commits of both packages', async () => {
  for (const id of ['from', 'to']) await api.install(id);
  await api.save('page', page('mover'), '?package=from');
  const { seq } = await api.save('page', page('mover'), '?package=to&move=true');
  for (const id of ['from', 'to']) expect(ok(await api.get(`/packages/${id}/commits`)).data.commits[0].seq).toBe(seq);
});

it("reads each name that a container yields, and finds nothing to do in an organization's own export", async () => {
  ok(
    await api.post('/apply', {
      objects: [object('lead')],
      views: [{ object: 'lead', listViews: { allLeads: { columns: ['title'] } } }],
    }),
  );
  expect((await api.read('view', 'lead.allLeads')).viewKind).toBe('list');
  const north = api.inOrganization('north');
  await north.save('page', page('own'));
  expect(ok(await north.post('/apply', ok(await north.get('/export')))).changes).toEqual([]);
});

it('does not bring back a rotated secret by rolling back a deleted datasource', async () => {
  ok(await api.post('/datasources', datasource('rotated', { secret: 'one' })));
  const { external } = ok(await api.patch('/datasources/rotated', { secret: 'two' })).data.datasource;
  ok(await api.delete('/datasources/rotated'));
  ok(await api.post('/meta/datasource/rotated/rollback', { toVersion: 1 }));
  expect((await api.read('datasource', 'rotated')).external).toEqual(external);
});

it('reads a bundle of several megabytes exactly as a small one', async () => {
  const awkward = '}]{["\\'.repeat(30_000);
  const docs = Array.from({ length: 8 }, (_, n) => ({ name: `doc_${n}`, text: awkward, nested: [[{ at: 1 }]] }));
  ok(
    await api.post('/apply', {
      packages: [manifest('large', { tags: { at: 0 } })],
      manifest: manifest('large', { tags: { at: 0 } }),
      docs,
    }),
  );
  expect(ok(await api.get('/packages/large/export')).data).toEqual({
    identities: [],
    manifest: manifest('large', { tags: { at: 0 } }),
    docs,
  });
  expect(outcome(await api.post('/apply', JSON.stringify({ docs }).slice(0, -3)))).toBe('400 INVALID_REQUEST');
});

it('No datasource credential in the log, a read or an export, though code holds one', async () => {
  const routes = [
    '/meta/datasource',
    '/datasources/crm',
    '/meta/datasource/crm/layers',
    '/export?include=code',
    '/log/export',
    '/log/diff?from=0',
    '/meta/datasource/crm?at=1',
  ];
  for (const route of routes) {
    const reply = await api.get(route);
    expect([route, reply.status, reply.text.includes('crm'), reply.text.includes('marker')]).toEqual([
      route,
      200,
      true,
      false,
    ]);
  }
  expect(api.output).not.toContain('marker');
});
