import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { datasource, extension, manifest, object, page, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { OPERATIONS } from '../support/declared-replies';
import { useNodes } from '../support/in-process';
import { storeHolds } from '../support/stored-bytes';

const sandbox = useNodes(afterAll);
let api;
let marks = 0;

beforeAll(async () => {
  api = await sandbox.start();
});

const newMarker = () => `marker-${++marks}-7f3a`;
const holds = (marker, { data } = api) => storeHolds(`sqlite:${join(data, 'log.db')}`, marker);
const erase = (item, body = {}, who = api) => who.post(`/meta/${item}/erase`, { reason: 'It was pasted', ...body });
const leak = (name, marker, more = {}) => page(name, { description: marker, ...more });

it('takes every copy of a body, says who and why, and leaves the rest', async () => {
  const marker = newMarker();
  await api.save('page', leak('copies', marker), '?mode=draft');
  ok(await api.post('/meta/page/copies/publish'));
  await api.save('page', page('copies', { label: 'Third' }));
  ok(await api.post('/meta/page/copies/rollback', { toVersion: 2 }));
  const north = api.inOrganization('north');
  await north.save('page', leak('copies', marker));
  ok(await north.delete('/meta/page/copies'));
  const { seq: last } = await api.save('page', page('copies'));

  const rehearsed = ok(await erase('page/copies', { versions: [1], dryRun: true }));
  expect([rehearsed.erased, (await api.head()).seq, await holds(marker)]).toEqual([[1, 2, 4], last, true]);
  const reply = ok(await erase('page/copies', { versions: [1] }));
  expect(reply).toMatchObject({
    seq: last + 1,
    erased: [1, 2, 4],
    others: [{ organizationId: 'north', version: 1 }],
    physical: true,
  });
  expect(await holds(marker)).toBe(false);
  const { events } = ok(await api.get('/meta/page/copies/history'));
  expect(events.map(({ erased }) => erased)).toEqual([true, true, undefined, true, undefined]);
  expect(ok(await api.get(`/log?after=${last}`)).commits).toMatchObject([
    { actor: 'admin', command: 'erase', message: 'It was pasted' },
  ]);
  expect(ok(await api.get('/meta/page/copies/audit')).events[0]).toMatchObject({ operation: 'erase' });
  expect(ok(await erase('page/copies'))).toMatchObject({ erased: [3], kept: [{ version: 5 }] });
  expect(ok(await erase('page/copies'))).toMatchObject({ erased: [], seq: last + 2 });
});

it('refuses a body that is served, drafted, in an open change or the base of a copy', async () => {
  const north = api.inOrganization('north');
  const save = (label, query?) => api.save('page', page('used', { label }), query);
  await save('base');
  await north.save('page', page('used', { label: 'base', description: 'Ours' }));
  await save('in a change');
  ok(await api.post('/changes', { name: 'holding' }));
  await save('edited', '?change=holding');
  await save('served');
  await save('drafted', '?mode=draft');
  for (const [version, reason] of [
    [1, /base of/],
    [2, /open change/],
    [3, /active/],
    [4, /draft/],
  ]) {
    const reply = await erase('page/used', { versions: [version] });
    expect([outcome(reply), reply.body.message]).toEqual(['409 ITEM_IN_USE', expect.stringMatching(reason)]);
  }
  expect(ok(await erase('page/used'))).toMatchObject({ erased: [], others: [] });
  ok(await api.post('/changes/holding/close'));
  ok(await north.post('/meta/page/used/rebase'));
  expect(ok(await erase('page/used')).erased).toEqual([1, 2]);
});

it("keeps a body that an open change's resolution repeats, and the base of a copy whose original is gone", async () => {
  const marker = newMarker();
  await api.save('page', page('settled'));
  await api.inOrganization('north').save('page', page('settled', { label: 'Ours' }));
  ok(await api.post('/changes', { name: 'settling' }));
  ok(await api.delete('/meta/page/settled?change=settling'));
  await api.save('page', leak('settled', marker));
  ok(await api.post('/changes/settling/resolve', { type: 'page', name: 'settled', take: 'change' }));
  ok(await api.delete('/meta/page/settled'));
  expect(outcome(await erase('page/settled', { versions: [2] }))).toBe('409 ITEM_IN_USE');
  ok(await api.post('/changes/settling/close'));
  expect(ok(await erase('page/settled'))).toMatchObject({ erased: [2], kept: [{ version: 1 }] });
  expect(await holds(marker)).toBe(false);
});

it('follows it to the name that a change gave it, and names that change while it is open', async () => {
  const marker = newMarker();
  await api.save('page', leak('moving', marker));
  ok(await api.post('/changes', { name: 'moves' }));
  ok(await api.post('/meta/page/moving/rename?change=moves', { to: 'moved' }));
  await api.save('page', page('moved'), '?change=moves');
  await api.save('page', page('moving'));
  expect(ok(await erase('page/moving', { dryRun: true })).kept).toContainEqual({
    reason: 'A body of it is in the open change "moves".',
  });
  ok(await api.post('/changes/moves/close'));
  ok(await erase('page/moving'));
  expect([await holds(marker), ok(await api.get('/changes/moves')).conflicts]).toEqual([false, []]);
});

it('leaves alone the versions of another item that had its name before', async () => {
  await api.save('page', page('reused', { label: 'The first item' }));
  ok(await api.post('/meta/page/reused/rename', { to: 'first' }));
  for (const label of ['The second item', 'Mended']) await api.save('page', page('reused', { label }));
  expect(ok(await erase('page/reused')).erased).toEqual([3]);
  expect((await api.get('/meta/page/first/history')).text).not.toContain('erased');
});

it('lets no rollback bring back a password that was replaced', async () => {
  ok(await api.post('/datasources', datasource('rotated', { secret: 'first' })));
  ok(await api.patch('/datasources/rotated', { secret: 'second' }));
  ok(await api.delete('/datasources/rotated'));
  ok(await erase('datasource/rotated', { versions: [2] }));
  ok(await api.post('/meta/datasource/rotated/rollback', { toVersion: 1 }));
  expect(ok(await api.get('/datasources/rotated')).data.datasource.hasSecret).toBe(false);
});

it('wipes the parts that a crash in a large append has left', async () => {
  const [node, marker] = [await sandbox.start(), newMarker()];
  await node.save('page', leak('large', marker));
  new Database(join(node.data, 'log.db'))
    .exec(`insert into payloads (payload) values (cast('${marker}' as blob))`)
    .close();
  ok(await node.delete('/meta/page/large'));
  expect([ok(await erase('page/large', {}, node)).physical, await holds(marker, node)]).toEqual([true, false]);
});

it.each([
  [{ reason: undefined }, '400 INVALID_REQUEST'],
  [{ reason: ' ' }, '400 INVALID_REQUEST'],
  [{ versions: [] }, '400 INVALID_REQUEST'],
  [{ versions: ['1'] }, '400 INVALID_REQUEST'],
  [{ version: 1 }, '400 INVALID_REQUEST'],
  [{ versions: [1, 99] }, '404 VERSION_NOT_FOUND'],
])('erases nothing for %j', async (body, expected) => {
  const marker = newMarker();
  await api.save('page', leak('careful', marker));
  await api.save('page', page('careful'));
  expect([outcome(await erase('page/careful', body)), await holds(marker)]).toEqual([expected, true]);
});

it("is not for an organization's admin, nor for an item that never was", async () => {
  const bound = await api.withRoles('north-admin', ['admin'], { organizationId: 'north' });
  expect([outcome(await erase('page/used', {}, bound)), outcome(await erase('page/never'))]).toEqual([
    '403 FORBIDDEN',
    '404 RESOURCE_NOT_FOUND',
  ]);
});

it('takes its bodies out of finished changes, and from under its former names', async () => {
  const [closed, merged, former] = [newMarker(), newMarker(), newMarker()];
  await api.save('page', leak('before', former));
  ok(await api.post('/meta/page/before/rename', { to: 'after' }));
  for (const [name, marker, verb] of [
    ['given_up', closed, 'close'],
    ['taken', merged, 'merge'],
  ]) {
    ok(await api.post('/changes', { name }));
    await api.save('page', leak('after', marker), `?change=${name}`);
    ok(await api.post(`/changes/${name}/${verb}`, {}));
    expect((await api.get(`/changes/${name}`)).text).toContain(marker);
  }
  await api.save('page', page('after'));
  ok(await erase('page/after'));
  for (const marker of [closed, merged, former]) expect(await holds(marker)).toBe(false);
  for (const name of ['given_up', 'taken']) {
    const review = await api.get(`/changes/${name}`);
    expect([ok(review).items, review.text]).toEqual([
      [expect.objectContaining({ erased: true })],
      expect.not.stringContaining('marker'),
    ]);
  }
});

it('lets the same body be saved again, and erased again', async () => {
  const marker = newMarker();
  for (const expected of [[1], [3]]) {
    const { seq } = await api.save('page', leak('again', marker));
    expect(await api.read('page', 'again', `?at=${seq}`)).toMatchObject({ description: marker });
    await api.save('page', page('again'));
    expect(ok(await erase('page/again')).erased).toEqual(expected);
    expect(await holds(marker)).toBe(false);
  }
});

it('says in every read of the past that a body was erased, warm or after a restart', async () => {
  const node = await sandbox.start();
  const marker = newMarker();
  const bundle = (label) => ({
    manifest: manifest('app'),
    objects: [object('deal', { label }), object('lead')],
    pages: [page('home', { label })],
    datasources: [datasource('crm', { label })],
  });
  const { commitId } = ok(await node.post('/apply', bundle(marker)));
  const { seq } = await node.save('object_extension', extension('lead', { extra: { ...text, label: marker } }));
  const { seq: cleaned } = ok(await node.post('/apply', bundle('Clean')));
  await node.save('object_extension', extension('lead', { extra: text }));

  const items = ['object/deal', 'page/home', 'datasource/crm', 'object_extension/lead'];
  const takesAt = OPERATIONS.filter(
    ({ method, parameters }) => method === 'GET' && parameters?.some(({ name }) => name === 'at'),
  );
  const fill = (path, item) =>
    path
      .replace('{type}/{name}', item)
      .replace('{type}', item.split('/')[0])
      .replace('{name}', 'crm')
      .replace('{id}', 'app');
  const routes = [
    ...new Set(takesAt.flatMap(({ path }) => [...items, 'object/lead'].map((item) => `${fill(path, item)}?at=${seq}`))),
    ...[`/log/diff?from=1&to=${seq}`, `/log/diff?to=${cleaned}`, '/log/export', '/packages/app/commits'],
    ...items.map((item) => `/meta/${item}/diff?from=1&to=2`),
  ];
  const leaking = async () => {
    const replies = await Promise.all(routes.map((route) => node.get(route)));
    expect(replies.filter(({ status }) => status >= 500).map(({ call }) => call)).toEqual([]);
    return replies.filter((reply) => reply.text.includes(marker)).map(({ call }) => call);
  };
  expect((await leaking()).length).toBeGreaterThan(15);
  const { headers } = await node.get(`/meta/page?at=${seq}`);
  for (const item of items) ok(await erase(item, {}, node));

  for (const restarts of [false, true]) {
    if (restarts) await node.restart();
    expect(await leaking()).toEqual([]);
    const gone = [
      ...[...items, 'object/lead'].map((item) => node.get(`/meta/${item}?at=${seq}`)),
      node.get(`/datasources/crm?at=${seq}`),
      node.get('/meta/page/home/diff?from=1&to=2'),
      node.post('/meta/page/home/rollback', { toVersion: 1 }),
      node.post(`/log/${cleaned}/revert`),
      node.post('/packages/app/rollback', { commitId }),
    ];
    for (const reply of await Promise.all(gone))
      expect([reply.call, outcome(reply)]).toEqual([reply.call, '410 ERASED']);
    expect(ok(await node.get(`/meta/object/lead/references?at=${seq}`)).erased).toContainEqual({
      type: 'page',
      name: 'home',
    });
    const list = await node.get(`/meta/page?at=${seq}`, { 'if-none-match': headers.get('etag') });
    expect(ok(list).items).toMatchObject([{ name: 'home', _erased: true }]);
    expect(ok(await node.get(`/log/diff?to=${cleaned}&type=page`)).changes).toMatchObject([
      { action: 'update', erased: true },
    ]);
  }
  const past = ok(await node.get(`/export?at=${seq}`));
  expect(outcome(await node.post('/apply', past))).toBe('410 ERASED');
  const replayed = await sandbox.cli(['replay', '--data', node.data, '--at', String(seq)]);
  expect(JSON.parse(replayed.stdout).pages).toEqual(past.pages);
  expect(await holds(marker, node)).toBe(false);
});

it('takes code that is no longer deployed, which can then be deployed again', async () => {
  const marker = newMarker();
  const leaked = { pages: [leak('coded', marker)] };
  const node = await sandbox.start({ definitions: leaked });
  expect(ok(await erase('page/coded', {}, node))).toMatchObject({ erased: [], others: [] });
  await node.restart({ definitions: { pages: [page('coded')] } });
  expect(await node.read('page', 'coded', '?at=1')).toMatchObject({ description: marker });
  expect(ok(await erase('page/coded', {}, node)).others).toEqual([{ type: 'page', name: 'coded', seq: 1 }]);
  expect([outcome(await node.get('/meta/page/coded?at=1')), await holds(marker, node)]).toEqual(['410 ERASED', false]);
  await node.restart({ definitions: leaked });
  const { seq } = await node.save('page', page('later'));
  for (const definitions of [leaked, {}]) {
    await node.restart({ definitions });
    expect(outcome(await node.get('/meta/page/coded?at=1'))).toBe('410 ERASED');
    for (const route of [
      '/meta/page?at=1',
      '/export?at=1&include=code',
      '/log/diff?from=0&to=1',
      '/log/diff?from=1&to=2',
    ])
      expect([route, (await node.get(route)).text]).toEqual([route, expect.not.stringContaining(marker)]);
  }
  expect(await node.read('page', 'coded', `?at=${seq}`)).toMatchObject({ description: marker });
});

it('finds, erases and verifies from the command line', async () => {
  const marker = `${newMarker()} "quoted"`;
  const run = (...args) => sandbox.cli(args, api);
  await api.save('page', leak('typed', marker));
  await api.inOrganization('south').save('page', leak('typed', marker, { label: 'Ours' }), '?mode=draft');
  await api.save('page', page('noted'), `?message=${encodeURIComponent(marker)}`);
  const found = (await run('log', '--grep', marker)).stdout;
  expect(found.split('\n').map((line) => line.split('  ')[3])).toEqual([
    "the commit's header, which cannot be erased",
    'page/typed (south) v1',
    'page/typed v1',
    undefined,
  ]);
  expect(api.output).not.toContain('quoted');
  expect(await run('erase', 'page', 'typed', '--versions', '1', '--reason', 'No')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('ITEM_IN_USE'),
  });
  ok(await api.inOrganization('south').delete('/meta/page/typed?state=draft'));
  ok(await api.delete('/meta/page/typed'));
  for (const scope of [[], ['--organization', 'south']])
    expect((await run('erase', 'page', 'typed', '--reason', 'Pasted', ...scope)).stdout).toMatch(
      /^- version 1\nErased by seq/,
    );
  expect(JSON.parse((await run('log', '--grep', marker, '--json')).stdout).matches).toMatchObject([{ in: 'header' }]);

  const exported = (await api.get('/log/export')).text;
  const verify = (content) => sandbox.cli(['verify', '--file', join(sandbox.folder({ log: content }), 'log')]);
  expect((await verify(exported)).stdout).toContain(`${exported.match(/\t\{"erased":/g).length} bodies are erased`);
  const { seq } = await api.head();
  const forged = [
    exported.replace('{"name":"noted","label":"noted"}', `{"erased":${seq}}`),
    exported.replace(/[^\n]*\n$/, ''),
  ];
  for (const content of forged)
    expect(await verify(content)).toMatchObject({ status: 1, stdout: expect.stringContaining('no erasure names it') });
  const backup = join(sandbox.folder(), 'backup');
  expect((await sandbox.cli(['backup', backup, '--data', api.data])).status).toBe(0);
  expect(readFileSync(backup, 'utf8')).toContain(exported);
});
