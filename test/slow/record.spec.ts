import { join } from 'node:path';
import { chain, openLog } from '@metaledger/event-log';
import { dashboard, dataset, datasource, manifest, object, page } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { watch } from '../support/feed';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();

const seqsOf = async (api, query) => ok(await api.get(`/log?${query}`)).commits.map(({ seq }) => seq);
const refusalsOf = async (api, query = '') => ok(await api.get(`/log/refusals?${query}`)).refusals;

describe("an item's log", () => {
  it('has each deployment that changed, extended or removed it, and no other', async () => {
    const code = (label, extensions = [], other = 'other') => ({
      definitions: {
        objects: [object(other), ...(label ? [object('client', { label })] : [])],
        objectExtensions: extensions,
      },
    });
    const extension = { name: 'more', extend: 'client', fields: { note: { type: 'text' } } };
    const api = await sandbox.start(code('one'));
    for (const next of [
      code('two'),
      code('one'),
      code('one', [], 'unrelated'),
      code('one', [extension]),
      code('one'),
      code(''),
    ])
      await api.restart(next);

    const filter = 'type=object&name=client';
    expect(await seqsOf(api, filter)).toEqual([1, 2, 3, 5, 6, 7]);
    expect(ok(await api.get(`/log?${filter}&order=desc&before=6&limit=2`))).toMatchObject({
      commits: [{ seq: 5, affected: [{ type: 'object', name: 'client' }] }, { seq: 3 }],
      hasMore: true,
    });
    expect(ok(await api.get('/log?name=unrelated&limit=2'))).toMatchObject({
      commits: [{ seq: 4 }, { seq: 5 }],
      hasMore: false,
    });
    expect(await seqsOf(api, `${filter}&actor=admin`)).toEqual([]);
    expect(ok(await api.get('/meta/object/client/history')).events).toEqual([]);
    expect((await sandbox.cli(['log', '--name', 'client', '-n', '1'], api)).stdout).toContain('affects object/client');
  });

  it('has the switches of the package that it was in then, as have the diff and the feed', async () => {
    const api = await sandbox.start();
    await api.install('stock');
    await api.save('object', object('shelf'), '?package=stock');
    await api.inOrganization('north').save('page', page('own'), '?package=stock');
    const feed = await watch(sandbox, api, '?type=object&name=shelf&after=4');
    const switchTo = async (state) => ok(await api.patch(`/packages/stock/${state}`)).data.seq;
    const [off, on] = [await switchTo('disable'), await switchTo('enable')];
    await api.install('other');
    const { seq: moved } = await api.save('object', object('shelf'), '?package=other&move=true');
    const later = await switchTo('disable');

    const diff = async (query) =>
      ok(await api.get(`/log/diff?${query}`)).changes.map(({ action, name }) => `${action} ${name}`);
    expect(await diff(`to=${off}`)).toEqual(['disable shelf', 'disable own']);
    expect(await diff(`to=${on}`)).toEqual(['enable shelf', 'enable own']);
    expect(await diff(`from=${off - 1}&to=${on}`)).toEqual([]);
    expect(await seqsOf(api, 'name=shelf')).toEqual([3, off, on, moved]);
    expect(await seqsOf(api, 'type=page')).toEqual([4, off, on, later]);
    expect(await seqsOf(api.inOrganization('south'), 'type=page')).toEqual([]);
    await eventually(() => expect(feed.ids()).toEqual([off, on, moved]));
  });
});

it("narrows the catalog's diff to a type or a name", async () => {
  const api = await sandbox.start();
  ok(await api.post('/apply', { pages: [page('one'), page('two')], objects: [object('two')] }));
  expect(ok(await api.get('/log/diff?name=two')).total).toBe(2);
  expect(ok(await api.get('/log/diff?type=page&name=two')).changes).toMatchObject([{ type: 'page', name: 'two' }]);
});

it("caps a commit's events on request, and pages the rest", async () => {
  const api = await sandbox.start();
  const docs = Array.from({ length: 5200 }, (_, n) => ({ name: `d${n}` }));
  const { seq } = ok(await api.post('/apply', { docs, pages: [page('own', { _organizationId: 'north' })] }));
  const [commit] = ok(await api.get('/log?after=1&maxEvents=2')).commits;
  expect([commit.events.map(({ name }) => name), commit.eventCount]).toEqual([['d0', 'd1'], 5201]);
  expect(ok(await api.inOrganization('south').get(`/log/${seq}/events?offset=5199`))).toMatchObject({
    events: [{ name: 'd5199' }],
    total: 5200,
  });
  expect(outcome(await api.get('/log/99/events'))).toBe('404 COMMIT_NOT_FOUND');

  const whole = ok(await api.get('/log?after=1')).commits;
  expect(JSON.parse((await sandbox.cli(['log', '--after', '1', '--json'], api)).stdout).commits).toEqual(whole);
  expect((await sandbox.cli(['log', '-n', '1'], api)).stdout).toContain('and 5181 more');
  const feed = await watch(sandbox, api, '?after=1&maxEvents=0');
  await eventually(() => expect(feed.text).toContain('"events":[],'));
});

describe('a refusal', () => {
  it('names its target, whether a role or a rule refused it', async () => {
    const api = await sandbox.start();
    const reader = await api.withRoles('reader-bot', ['reader']);
    await api.install('stock');
    const commitId = '00000000-0063-8000-8000-000000000000';
    const tokenId = '0123456789abcdef';
    const attempts = [
      ['POST', '/packages', { manifest: manifest('stock') }, { packageId: 'stock' }],
      ['PATCH', '/packages/absent/disable', undefined, { packageId: 'absent' }],
      ['DELETE', '/packages/absent', undefined, { packageId: 'absent' }],
      ['POST', '/packages/absent/publish-drafts', {}, { packageId: 'absent' }],
      ['POST', `/packages/stock/commits/${commitId}/revert`, {}, { packageId: 'stock', commitId }],
      ['POST', '/packages/stock/rollback', { commitId }, { packageId: 'stock', commitId }],
      ['POST', '/apply?package=absent', { pages: [page('home')] }, { packageId: 'absent' }],
      ['POST', '/log/99/revert', {}, { commitSeq: 99 }],
      ['POST', '/tokens', { name: 'reader-bot', roles: ['reader'] }, { tokenName: 'reader-bot' }],
      ['DELETE', `/tokens/${tokenId}`, undefined, { tokenId }],
      ['POST', '/datasources', datasource('default'), { type: 'datasource', name: 'default' }],
      ['DELETE', '/datasources/absent', undefined, { type: 'datasource', name: 'absent' }],
      ['POST', '/datasources/absent/external/tables/Orders/import', {}, { datasource: 'absent', table: 'Orders' }],
    ] as const;
    for (const [method, route, body, target] of attempts) {
      for (const client of [reader, api]) {
        const { requestId } = (await client.request(method, route, body)).body;
        expect([route, (await refusalsOf(api, 'limit=1'))[0]]).toMatchObject([route, { requestId, ...target }]);
      }
    }
    await reader.delete(`/tokens/${reader.token}`);
    await reader.post('/tokens', { name: reader.token });
    expect((await api.get('/log/refusals')).text).not.toContain(reader.token.slice(-20));
  });

  it("names every item at fault in a bundle, and a stored item's package", async () => {
    const api = await sandbox.start();
    const pages = Array.from({ length: 60 }, (_, at) => page(`bad_${at}`, { object: 'nope' }));
    expect((await api.post('/apply', { pages })).status).toBe(422);
    expect(await refusalsOf(api, 'name=bad_59')).toHaveLength(1);

    ok(await api.post('/packages', { manifest: manifest('com.example.shop') }));
    ok(await api.put('/meta/page/home?package=com.example.shop', page('home')));
    expect((await api.put('/meta/page/home', page('home', { object: 'nope' }))).status).toBe(422);
    expect(await refusalsOf(api, 'package=com.example.shop')).toMatchObject([{ name: 'home' }]);
  });

  it('is found by item, package and time, a page at a time', async () => {
    const api = await sandbox.start();
    const refuse = (name, query = '') => api.trySave('page', page(name, { object: 'absent' }), query);
    await Promise.all(['a', 'b', 'c', 'd', 'e'].map((name) => refuse(name)));
    await refuse('late', '?package=stock');
    await api.post('/apply', { datasets: [dataset('late', 'absent')] });
    const all = await refusalsOf(api);

    const paged = [];
    for (let page = { refusals: [], hasMore: true }; page.hasMore; paged.push(...page.refusals))
      page = ok(await api.get(`/log/refusals?limit=2${paged.length > 0 ? `&before=${paged.at(-1).id}` : ''}`));
    expect([paged, all.length]).toEqual([all, 7]);
    const { ts } = all[1];
    for (const [query, expected] of Object.entries({
      'offset=5': all.slice(5),
      'name=late': all.slice(0, 2),
      'type=dataset': all.slice(0, 1),
      'type=page&name=late': [all[1]],
      'package=stock': [all[1]],
      [`since=${ts}`]: all.filter((refusal) => refusal.ts >= ts),
      [`until=${ts}`]: all.filter((refusal) => refusal.ts <= ts),
      'until=2001-01-01': [],
    }))
      expect([query, await refusalsOf(api, query)]).toEqual([query, expected]);
    expect(outcome(await api.get('/log/refusals?before=x'))).toBe('400 INVALID_REQUEST');
  });

  it("shows an organization nothing of another's, and no datasource", async () => {
    const api = await sandbox.start();
    const auditor = await api.withRoles('north-bot', ['auditor'], { organizationId: 'north' });
    const north = api.inOrganization('north');
    await north.post('/apply', {
      dashboards: [dashboard('mine', 'absent'), dashboard('plans', 'absent', { _organizationId: 'south' })],
    });
    await north.trySave('datasource', datasource('payroll'));
    expect((await api.get('/log/refusals')).text).toMatch(/payroll.*plans.*south/);
    const { text, body } = await auditor.get('/log/refusals');
    expect(text).not.toMatch(/south|plans|payroll/);
    expect(body.refusals[1].items).toEqual([{ type: 'dashboard', name: 'mine', organizationId: 'north' }]);
    expect(await refusalsOf(auditor, 'name=plans')).toEqual([]);
  });
});

it('records which commit was reverted, or rolled back to', async () => {
  const api = await sandbox.start();
  const { commitId, seq: first } = ok(await api.post('/apply', { manifest: manifest('app'), pages: [page('home')] }));
  const { seq } = await api.save('page', page('home', { label: 'two' }));
  ok(await api.post(`/log/${seq}/revert`));
  await api.save('page', page('home', { label: 'three' }));
  ok(await api.post('/packages/app/rollback', { commitId }));
  expect(ok(await api.get(`/log?after=${seq}`)).commits).toMatchObject([{ reverts: seq }, {}, { rollsBackTo: first }]);
  expect((await sandbox.cli(['log'], api)).stdout).toMatch(/rollbackPackage to seq 2[^]*revert of seq 3/);
});

it('takes now for the head, and warns, after a node whose clock ran ahead', async () => {
  const api = await sandbox.start();
  const [last] = ok(await api.get('/log')).commits;
  const log = await openLog(`sqlite:${join(api.data, 'log.db')}`);
  const future = '2999-01-01T00:00:00.000Z';
  await log.append('catalog', last, [
    chain(last, future, { actor: 'fast', command: 'save', code: last.code, events: [] }).record,
  ]);
  await log.close();
  await api.save('page', page('home'));
  expect(ok(await api.get('/meta/page/home/history')).events[0].ts).toBe(future);
  await eventually(() => expect(api.output).toContain("ahead of this node's clock"));

  const now = () => new Date().toISOString().replace(/\.\d+/, '');
  expect(await api.names('page', `?at=${now()}`)).toEqual(['home']);
  expect(await seqsOf(api, `until=${now()}&name=home`)).toEqual([3]);
  expect(await seqsOf(api, `since=${now()}&name=home`)).toEqual([3]);
  expect(await api.names('page', '?at=2020-01-01')).toEqual([]);
  expect((await sandbox.cli(['replay', '--data', api.data, '--at', '2998-01-01'])).stdout).toContain('home');
  expect((await api.restart()).output).toContain("ahead of this node's clock");
});

it('tells a listener who gave no position where the feed starts, and no other', async () => {
  const api = await sandbox.start();
  const [fresh, placed] = [await watch(sandbox, api), await watch(sandbox, api, '?after=1')];
  await api.save('page', page('home'));
  await eventually(() => expect([fresh.ids(), placed.ids()]).toEqual([[1, 2], [2]]));
});

it('honours If-None-Match on a write, or refuses it', async () => {
  const api = await sandbox.start();
  await api.install('app');
  await api.save('page', page('home'));
  await api.save('page', page('home', { label: 'draft' }), '?mode=draft');
  await api.save('object', object('deal'), '?mode=draft');
  ok(await api.post('/datasources', datasource('crm')));
  const cases = [
    ['POST', '/meta/page/home/publish', {}, '409 METADATA_CONFLICT'],
    ['DELETE', '/meta/page/home', undefined, '409 METADATA_CONFLICT'],
    ['DELETE', '/meta/page/home?state=draft', undefined, '409 METADATA_CONFLICT'],
    ['PATCH', '/datasources/crm', { label: 'x' }, '409 METADATA_CONFLICT'],
    ['DELETE', '/datasources/crm', undefined, '409 METADATA_CONFLICT'],
    ['POST', '/packages?overwrite=true', manifest('app', { name: 'x' }), '409 RESOURCE_CONFLICT'],
    ['POST', '/apply', { pages: [page('home', { label: 'x' })] }, '400 INVALID_REQUEST'],
    ['DELETE', '/packages/app', undefined, '400 INVALID_REQUEST'],
    ['POST', '/meta/object/deal/publish', {}, '200'],
    ['POST', '/datasources', datasource('erp'), '201'],
    ['POST', '/data/deal', {}, '201'],
    ['POST', '/data/deal/query', {}, '200'],
  ] as const;
  for (const [method, route, body, expected] of cases)
    expect([route, outcome(await api.request(method, route, body, { 'if-none-match': '*' }))]).toEqual([
      route,
      expected,
    ]);
  expect(outcome(await api.put('/meta/page/home', page('home'), { 'if-none-match': '"a"' }))).toBe(
    '400 INVALID_REQUEST',
  );
  expect((await api.read('page', 'home')).label).toBe('home');
});

it.each(['-gzip"', '--gzip"', '-br"', '"-gzip'])('matches an ETag that a proxy has ended with %s', async (ending) => {
  const api = await sandbox.start();
  await api.save('page', page('home'));
  const changed = async (route) => `W/${(await api.get(route)).headers.get('etag').slice(0, -1)}${ending}`;
  for (const route of ['/meta/page/home', '/meta/page'])
    expect((await api.get(route, { 'if-none-match': await changed(route) })).status).toBe(304);
  const headers = { 'if-match': await changed('/meta/page/home') };
  expect(outcome(await api.put('/meta/page/home', page('home', { label: 'new' }), headers))).toBe('200');
  expect(outcome(await api.put('/meta/page/home', page('home', { label: 'newer' }), headers))).toBe(
    '409 METADATA_CONFLICT',
  );
});

it('suggests a datasource only to a role that may read it', async () => {
  const api = await sandbox.start();
  await api.save('datasource', datasource('payroll_live'));
  const body = object('deal', { datasource: 'payroll_liv' });
  const replies = (client) =>
    Promise.all([
      client.trySave('object', body),
      client.trySave('object', body, '?mode=draft'),
      ...['/apply', '/plan', '/plan?asCode=true'].map((route) => client.post(route, { objects: [body] })),
    ]);
  for (const { text } of await replies(api)) expect(text).toContain('payroll_live');
  for (const { text } of await replies(await api.withRoles('bot', ['publisher']))) {
    expect(text).toContain('datasource-unknown');
    expect(text).not.toContain('payroll_live');
  }
});
