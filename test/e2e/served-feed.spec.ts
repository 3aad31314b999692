import { datasource, extension, listView, object, page, text } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { watch } from '../support/feed';
import { useNodes } from '../support/in-process';
import { eventually } from '../support/server';

const sandbox = useNodes();
const feedOf = (api, query = '') => watch(sandbox, api, query, '/meta/_watch');
const names = (items) => items.map(({ type, name }) => `${type}/${name}`).sort();

/** A last save shows that nothing more is to come. */
async function told(api, ...feeds) {
  const { seq } = await api.save('page', page('end', { label: String(Math.random()) }));
  for (const feed of feeds) await eventually(() => expect(feed.events().at(-1).seq).toBe(seq));
  return feeds.map((feed) =>
    feed
      .events()
      .slice(0, -1)
      .map(({ changed, removed }) => [...names(changed), ...names(removed).map((name) => `-${name}`)].join(' ')),
  );
}

it('tells of saves, package switches, extensions, renames and containers, and of nothing else', async () => {
  const api = await sandbox.start();
  await api.install('app.site');
  await api.save('object', object('deal'));
  const feed = await feedOf(await api.withRoles('screen', ['reader']));
  const { seq } = await api.save('page', page('home'), '?package=app.site&message=private');
  await api.save('page', page('home', { label: 'Draft' }), '?mode=draft');
  ok(await api.post('/changes', { name: 'later' }));
  await api.save('page', page('proposed'), '?change=later');
  await api.save('datasource', datasource('warehouse'));
  ok(await api.patch('/packages/app.site/disable'));
  ok(await api.patch('/packages/app.site/enable'));
  await api.save('object_extension', extension('deal', { note: text }));
  await api.save('view', { name: 'deal', object: 'deal', listViews: { all: { columns: ['title'] } } });
  ok(await api.post('/meta/object/deal/rename', { field: 'title', to: 'subject' }));
  ok(await api.post('/meta/page/home/rename', { to: 'start' }));
  expect(await told(api, feed)).toEqual([
    [
      'page/home',
      '-page/home',
      'page/home',
      'object/deal object_extension/deal',
      'view/deal view/deal.all',
      'object/deal view/deal view/deal.all',
      'page/start -page/home',
    ],
  ]);
  expect(feed.events()[0]).toEqual({ seq, changed: [{ type: 'page', name: 'home' }], removed: [] });
  expect(feed.text).not.toMatch(/admin|private|later/);
});

it('tells each organization of what it is served', async () => {
  const api = await sandbox.start();
  await api.save('object', object('deal'));
  await api.save('view', listView('deal', 'all'));
  const north = api.inOrganization('north');
  const feeds = [
    api,
    await api.withRoles('screen', ['reader'], { organizationId: 'north' }),
    api.inOrganization('south'),
  ];
  const open = await Promise.all(feeds.map((one) => feedOf(one)));
  await north.save('view', listView('deal', 'all', { label: 'Ours' }));
  await north.save('object_extension', extension('deal', { region: text }));
  await api.save('view', listView('deal', 'all', { label: 'New' }));
  ok(await north.delete('/meta/view/deal.all'));
  expect(await told(api, ...open)).toEqual([
    ['view/deal.all'],
    ['view/deal.all', 'object/deal object_extension/deal', 'view/deal.all'],
    ['view/deal.all'],
  ]);
});

it('resumes by seq across a deployment, and names what the code changed', async () => {
  const api = await sandbox.start({ definitions: { pages: [page('kept'), page('edited'), page('dropped')] } });
  const { seq } = await api.save('page', page('stored'));
  await api.save('page', page('missed'));
  await api.restart({
    definitions: { pages: [page('kept'), page('edited', { label: 'New' }), page('stored', { label: 'Code' })] },
  });
  const resumed = new Client(api.url, api.token, { 'last-event-id': String(seq) });
  const expected = ['page/missed', 'page/edited page/stored -page/dropped'];
  expect(await told(api, await feedOf(api, `?after=${seq}`), await feedOf(resumed, '?after=0'))).toEqual([
    expected,
    expected,
  ]);
  expect(outcome(await api.get('/meta/_watch?after=999'))).toBe('400 INVALID_REQUEST');
});

it('gives a reader no body of the past, whatever position it claims', async () => {
  const api = await sandbox.start();
  const reader = await api.withRoles('screen', ['reader']);
  const first = await feedOf(reader, '?bodies=true');
  const id = await eventually(() => /^id: (.+)$/m.exec(first.text)[1]);
  await api.save('page', page('home', { label: 'Withdrawn' }));
  await api.save('page', page('home', { label: 'Present' }));
  for (const [claimed, reset] of [
    [id, undefined],
    ['1', true],
    ['2.0000', true],
  ]) {
    const feed = await feedOf(new Client(api.url, reader.token, { 'last-event-id': claimed }), '?bodies=true&after=0');
    await eventually(() => expect(feed.events()).toHaveLength(1));
    expect(feed.events()[0].reset).toBe(reset);
    expect(feed.events()[0].changed).toEqual([
      { type: 'page', name: 'home', item: page('home', { label: 'Present' }) },
    ]);
  }
});

it('ends when its token is revoked', async () => {
  const api = await sandbox.start();
  const { id, token } = ok(await api.post('/tokens', { name: 'screen', roles: ['reader'] }));
  const feed = await feedOf(new Client(api.url, token));
  ok(await api.delete(`/tokens/${id}`));
  await api.save('page', page('after'));
  await eventually(() => expect(feed.ended).toBe(true));
  expect(feed.events()).toEqual([]);
});

const container = (...keys) => ({
  name: 'lists',
  object: 'deal',
  listViews: Object.fromEntries(keys.map((key) => [key, { columns: ['title'] }])),
});

it("tells of the entries that an organization's copy of a container hides", async () => {
  const api = await sandbox.start({ definitions: { objects: [object('deal')] } });
  await api.save('view', container('a', 'b'));
  const north = api.inOrganization('north');
  const feed = await feedOf(north);
  await north.save('view', container('a'));
  await north.save('view', listView('deal', 'b'));
  ok(await north.delete('/meta/view/deal.b'));
  ok(await north.delete('/meta/view/lists'));
  expect(await told(api, feed)).toEqual([
    ['view/lists -view/deal.b', 'view/deal.b', '-view/deal.b', 'view/deal.b view/lists'],
  ]);
});

it('says when an erasure keeps it from naming all that changed', async () => {
  const api = await sandbox.start({ definitions: { objects: [object('deal')] } });
  const { seq } = await api.save('view', container('a', 'b'));
  await api.save('view', container('a'));
  ok(await api.post('/meta/view/lists/erase', { reason: 'Test' }));
  const feed = await feedOf(api, `?after=${seq}`);
  await told(api, feed);
  expect(feed.events().map(({ incomplete }) => incomplete)).toEqual([true, undefined]);
});

it("keeps an entry hidden by an organization's container when the organization's own view of that name is disabled", async () => {
  const api = await sandbox.start({ definitions: { objects: [object('deal')] } });
  await api.install('app.site');
  await api.save('view', container('a', 'b'));
  const north = api.inOrganization('north');
  await north.save('view', container('a'));
  await north.save('view', listView('deal', 'b'), '?package=app.site');
  const feed = await feedOf(north);
  ok(await api.patch('/packages/app.site/disable'));
  expect([await north.names('view'), (await north.get('/meta/view/deal.b')).status]).toEqual([['deal.a'], 404]);
  expect(await told(api, feed)).toEqual([['-view/deal.b']]);
});
