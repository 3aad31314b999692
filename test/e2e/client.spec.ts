import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { MetaledgerClient, Refused, syncCatalog, Unreachable } from 'metaledger/client';
import { dashboard, extension, listView, object, page, text } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { FaultyProxy } from '../support/proxy';
import { seed } from '../support/seed';
import { eventually, ROOT } from '../support/server';

const sandbox = useNodes();

async function synced(options) {
  const catalog = await syncCatalog(options);
  const changes = [];
  catalog.subscribe((change) => changes.push(change));
  sandbox.defer(() => catalog.close());
  return Object.assign(catalog, { changes });
}

it('makes calls, and throws refusals with their findings', async () => {
  const { url, token } = await sandbox.start();
  const client = new MetaledgerClient({ url: `${url}/api/v1/`, token: async () => token });
  const path = { type: 'page', name: 'home' };
  const { version } = await client.put('/meta/{type}/{name}', { path, body: page('home'), replaces: null });
  expect(await client.get('/meta/{type}/{name}', { path })).toMatchObject({ version, item: page('home') });
  expect((await client.get('/packages')).packages).toEqual([]);

  const failureOf = (call) => call.catch((error) => error);
  const broken = { path: { type: 'dashboard', name: 'sales' }, body: dashboard('sales', 'absent') };
  const refused = await failureOf(client.put('/meta/{type}/{name}', broken));
  expect(refused).toBeInstanceOf(Refused);
  expect(refused).toMatchObject({ status: 422, code: 'INVALID_METADATA', findings: [{ path: 'widgets.0.dataset' }] });
  expect((await failureOf(client.put('/meta/{type}/{name}', { path, body: {}, replaces: null }))).code).toBe(
    'METADATA_CONFLICT',
  );
  for (const name of ['', '.', '..'])
    expect((await failureOf(client.get('/meta/{type}/{name}', { path: { ...path, name } }))).code).toBe(
      'INVALID_REQUEST',
    );
  expect(JSON.stringify(client)).not.toContain(token);
});

it('rejects a first sync that fails', async () => {
  const api = await sandbox.start();
  await expect(syncCatalog({ url: api.url, token: 'wrong' })).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  await api.stop();
  await expect(syncCatalog({ url: api.url, token: api.token })).rejects.toBeInstanceOf(Unreachable);
});

it('loads nothing but its parser, and lets the process end once it is closed', async () => {
  const { url, token } = await sandbox.start();
  const script = `require('metaledger/client').syncCatalog(${JSON.stringify({ url, token })}).then(async (catalog) => {
    gc();
    await new Promise((resume) => setTimeout(resume, 50));
    gc();
    await catalog.close();
    console.log(Object.keys(require.cache).filter((file) => !/libs.client|eventsource-parser/.test(file)).length);
  })`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', '-e', script], {
    cwd: ROOT,
    timeout: 30_000,
  });
  expect(stdout).toBe('0\n');
});

it('applies a commit whole, and outlives a subscriber that throws', async () => {
  const api = await sandbox.start();
  const errors = [];
  const catalog = await synced({ url: api.url, token: api.token, onError: (error) => errors.push(error) });
  const seen = [];
  catalog.subscribe(() => Promise.reject(new Error('Oops')));
  const leave = catalog.subscribe(() => seen.push(catalog.list('page').length));
  const { seq } = ok(await api.post('/apply', { pages: Array.from({ length: 300 }, (_, n) => page(`p${n}`)) }));
  await eventually(() => expect([catalog.seq, seen, errors.length]).toEqual([seq, [300], 1]));
  leave();
  ok(await api.delete('/meta/page/p0'));
  await eventually(() => expect([catalog.get('page', 'p0'), seen]).toEqual([undefined, [300]]));
});

it('catches up after an outage, on a node with other code, and on another log', async () => {
  const api = await sandbox.start({ definitions: { pages: [page('coded'), page('kept')] } });
  const port = Number(new URL(api.url).port);
  const proxy = await FaultyProxy.to(api.url);
  sandbox.defer(() => proxy.close());
  const catalog = await synced({ url: proxy.url, token: api.token });
  const kept = catalog.get('page', 'kept');
  const holds = (...names) => eventually(() => expect(catalog.list('page').map(({ name }) => name)).toEqual(names));

  proxy.cut('refusing');
  await eventually(() => expect(catalog.connected).toBe(false));
  await api.save('page', page('missed'));
  await holds('coded', 'kept');
  proxy.cut();
  await holds('coded', 'kept', 'missed');

  await api.restart({ port, definitions: { pages: [page('kept'), page('other')] } });
  await holds('kept', 'missed', 'other');
  expect(catalog.changes.at(-1)).toMatchObject({ changed: [{ name: 'other' }], removed: [{ name: 'coded' }] });
  expect([catalog.get('page', 'kept') === kept, catalog.connected]).toEqual([true, true]);

  await api.restart({ data: sandbox.folder() });
  await holds('kept', 'other');
});

it('equals what a read gives, after any commands, in the environment and in an organization', async () => {
  const api = await sandbox.start({ definitions: { objects: [object('deal')] } });
  await api.install('app.one');
  const scopes = [api, api.inOrganization('north')];
  const copies = [
    await synced({ url: api.url, token: api.token }),
    await synced({ url: api.url, token: api.token, organization: 'north' }),
  ];
  const container = (key, label) => ({
    name: 'deal',
    object: 'deal',
    listViews: { [key]: { label, columns: ['title'] } },
  });
  const commands = [
    (to, key, label, query) => to.trySave('page', page(key, { label }), query),
    (to, key, label, query) => to.trySave('object', object(key, { label }), query),
    (to, key, label, query) => to.trySave('view', listView('deal', key, { label }), query),
    (to, key, label, query) => to.trySave('view', container(key, label), query),
    (to, key, label, query) =>
      to.trySave('object_extension', extension(label === 'x' ? 'deal' : key, { [label]: text }, { name: key }), query),
    ...['page', 'object', 'object_extension'].map((type) => (to, key) => to.delete(`/meta/${type}/${key}`)),
    (to, key, label) => to.delete(`/meta/view/deal${label === 'x' ? '' : `.${key}`}`),
    (to, key) => to.post(`/meta/object/${key}/rename`, { to: key === 'a' ? 'b' : 'a' }),
    (to, key) => to.post(`/meta/page/${key}/publish`),
    (_, key) => api.patch(`/packages/app.one/${key === 'a' ? 'enable' : 'disable'}`),
  ];
  const step = fc.tuple(
    ...[commands, scopes, ['a', 'b'], ['x', 'y', 'z'], ['', '', '?package=app.one&move=true', '?mode=draft']].map(
      (some) => fc.constantFrom(...some),
    ),
  );
  for (const [command, ...given] of fc.sample(step, { seed, numRuns: 200 })) {
    await command(...given);
    for (const [at, scope] of scopes.entries()) {
      const types = ['page', 'object', 'view', 'object_extension'];
      const lists = await Promise.all(types.map(async (type) => ok(await scope.get(`/meta/${type}`)).items));
      const { item } = (await scope.get('/meta/view/deal')).body;
      const copy = copies[at];
      await eventually(
        () => expect([types.map((type) => copy.list(type)), copy.get('view', 'deal')]).toEqual([lists, item]),
        5000,
      );
    }
  }
  expect(copies[1].changes.length).toBeGreaterThan(30);
});
