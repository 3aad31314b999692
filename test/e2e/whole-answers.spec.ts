import { setTimeout as sleep } from 'node:timers/promises';
import {
  dashboard,
  dataset,
  dealWith,
  divided,
  extension,
  formula,
  lookup,
  object,
  page,
  text,
} from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();

const seqsOf = async (api, query) => ok(await api.get(`/log?${query}`)).commits.map(({ seq }) => seq);
const diffOf = async (api, query) => ok(await api.get(`/log/diff?${query}`));
const rename = async (api, name, body) => ok(await api.post(`/meta/object/${name}/rename`, body)).seq;

it('filters the log by its controls, also after a restart', async () => {
  const api = await sandbox.start();
  const lead = await api.withRoles('lead', ['publisher']);
  await api.save('object', object('deal'));
  const forced = await api.save('object', object('deal', { fields: { title: text } }), '?force=true');
  ok(await api.put('/policy', { requiredApprovals: 1 }));
  ok(await api.post('/changes', { name: 'wording' }));
  await api.save('page', page('home'), '?change=wording');
  ok(await lead.post('/changes/wording/approve', { digest: ok(await lead.get('/changes/wording')).digest }));
  const merged = ok(await lead.post('/changes/wording/merge', {}));
  const hotfix = await api.save('page', page('home', { label: 'Hotfix' }), '?override=true&message=Outage');
  await api.restart();
  expect(await seqsOf(api, 'override=true')).toEqual([hotfix.seq]);
  expect(await seqsOf(api, 'force=true')).toEqual([forced.seq]);
  expect(await seqsOf(api, 'override=false&type=page&after=7')).toEqual([merged.seq]);
  expect(await seqsOf(api, 'change=wording')).toEqual([5, 6, 7, 8]);
  expect([await seqsOf(api, 'approver=lead'), await seqsOf(api, 'approver=admin')]).toEqual([[merged.seq], []]);
  const csv = await sandbox.cli(['log', '--csv', '--change', 'wording', '--until', '2999-01-01'], api);
  expect(csv.stdout).toMatch(
    /,force,override,change,approvers\r\n(8,.*,mergeChange,.*,false,false,wording,lead\r\n){2}/,
  );
  expect(csv.stdout).not.toContain(',save,');
  expect(csv.stderr).toContain('2999-01-01T23:59:59.999Z');
});

it('refuses what it would otherwise pass over', async () => {
  const api = await sandbox.start();
  await api.save('object', object('deal'));
  const routes = [
    ...[
      '/log?overide=true',
      '/log/head?at=1',
      '/log/refusals?actr=x',
      '/log/diff?at=1',
      '/log/export?since=2026-01-01',
    ],
    ...['/tokens?name=x', '/policy?t=1', '/meta/object/deal/history?actor=x', '/meta/object/deal/references?feld=x'],
    ...['/me?at=1', '/ready?at=1', '/changes?at=1', '/meta/_drafts?at=1', '/meta/object/deal/layers?at=1'],
    ...['/data/deal?at=1', '/data/deal/1?at=1', '/meta/object/deal/references?field=amout'],
  ];
  for (const route of routes) expect([route, (await api.get(route)).status]).toEqual([route, 400]);
  expect(outcome(await api.get('/meta/object/deal?cacheBuster=1'))).toBe('200');
});

describe("an item's log and diff", () => {
  it('follow it through its former names, and not whatever took one of them', async () => {
    const api = await sandbox.start();
    const made = await api.save('object', object('shelf'));
    const renamed = await rename(api, 'shelf', { to: 'rack' });
    await api.save('object', object('shelf', { label: 'Another' }));
    const field = await rename(api, 'rack', { field: 'amount', to: 'load' });
    await api.restart();
    for (const query of ['type=object&name=rack', 'name=rack'])
      expect(await seqsOf(api, query)).toEqual([made.seq, renamed, field]);
    expect((await diffOf(api, `name=rack&to=${made.seq}`)).changes).toMatchObject([
      { name: 'shelf', action: 'create' },
    ]);
    expect((await diffOf(api, `type=object&name=rack&from=${made.seq}`)).changes).toMatchObject([
      { name: 'rack', action: 'rename', renamedFrom: 'shelf', renamed: [{ from: 'amount', to: 'load' }], removed: [] },
    ]);
  });

  it("cover its extensions in code and in the store, and the switch of an extension's package", async () => {
    const api = await sandbox.start({ definitions: { objects: [object('rack'), object('other')] } });
    await api.install('acme.bays');
    const stored = await api.save(
      'object_extension',
      extension('rack', { bay: text }, { name: 'bays' }),
      '?package=acme.bays',
    );
    await api.save('object_extension', extension('other', { bay: text }));
    ok(await api.patch('/packages/acme.bays/disable'));
    const disabled = await api.head();
    await api.restart({
      definitions: { objects: [object('rack'), object('other')], objectExtensions: [extension('rack', { row: text })] },
    });
    const deployed = await api.head();
    expect(await seqsOf(api, 'type=object&name=rack')).toEqual([1, stored.seq, disabled.seq, deployed.seq]);
    const pathsAt = async ({ seq }) =>
      (await diffOf(api, `type=object&name=rack&to=${seq}`)).changes.map(({ added, removed }) =>
        [added, removed].map((list) => list.map(({ path }) => path)),
      );
    expect([await pathsAt(stored), await pathsAt(disabled), await pathsAt(deployed)]).toEqual([
      [[['fields.bay'], []]],
      [[[], ['fields.bay']]],
      [[['fields.row'], []]],
    ]);
    expect(await diffOf(api, `to=${disabled.seq}`)).toMatchObject({
      changes: [{ name: 'bays', action: 'disable', removed: [] }],
      settings: [{ packageId: 'acme.bays', action: 'disable' }],
    });
  });

  it("show an organization's fields to it alone", async () => {
    const api = await sandbox.start();
    const made = await api.save('object', divided('deal'));
    const [north, south] = [api.inOrganization('north'), api.inOrganization('south')];
    const { seq } = await north.save('object_extension', extension('deal', { tier: text }));
    const query = 'type=object&name=deal';
    expect([await seqsOf(north, query), await seqsOf(south, query)]).toEqual([[made.seq, seq], [made.seq]]);
    expect((await diffOf(api, query)).changes).toMatchObject([
      { organizationId: 'north', added: [{ path: 'fields.tier' }] },
    ]);
    expect((await diffOf(south, query)).changes).toEqual([]);
  });

  it("cover a view entry's container, as far as it changed that entry", async () => {
    const api = await sandbox.start();
    await api.save('object', object('deal'));
    const views = (all, won) => ({
      name: 'deal',
      object: 'deal',
      listViews: { all: { columns: all }, won: { columns: won } },
    });
    const first = await api.save('view', views(['title'], ['title']));
    await api.save('view', views(['title'], ['amount']));
    const third = await api.save('view', views(['amount'], ['amount']));
    const renamed = await rename(api, 'deal', { to: 'sale' });
    expect(await seqsOf(api, 'type=view&name=sale.all')).toEqual([first.seq, third.seq, renamed]);
    expect((await diffOf(api, `type=view&name=sale.all&to=${third.seq}`)).changes).toMatchObject([
      { name: 'deal.all', action: 'update' },
    ]);
  });
});

it("shows a commit's policy, manifest, and deletion of a shadowed item", async () => {
  const api = await sandbox.start();
  await api.install('acme.crm');
  await api.save('page', page('home'));
  await api.restart({ definitions: { pages: [page('home', { label: 'Code' })] } });
  ok(await api.delete('/meta/page/home'));
  expect((await diffOf(api, '')).changes).toMatchObject([{ name: 'home', action: 'delete', shadowed: true }]);
  ok(await api.patch('/packages/acme.crm', { version: '1.1.0' }));
  expect((await diffOf(api, '')).settings).toMatchObject([
    { changed: [{ path: 'version', from: '1.0.0', to: '1.1.0' }] },
  ]);
  ok(await api.put('/policy', { requiredApprovals: 2 }));
  expect((await sandbox.cli(['diff'], api)).stdout).toContain('requiredApprovals: 0 → 2');
});

it("lists a refusal's change, and all the items of its bundle", async () => {
  const api = await sandbox.start();
  await api.post('/apply', { pages: [page('home')], datasets: [dataset('sums', 'nothing')] });
  await api.post('/changes/gone/merge', {});
  expect(ok(await api.get('/log/refusals?change=gone')).refusals).toMatchObject([{ command: 'mergeChange' }]);
  const [, { items, bundle }] = ok(await api.get('/log/refusals')).refusals;
  expect([items, bundle].map((list) => list.map(({ name }) => name).sort())).toEqual([['sums'], ['home', 'sums']]);
});

it('says what would break with a field, through formulas, lookups, measures and dashboards', async () => {
  const api = await sandbox.start();
  const measures = [
    { name: 'total', aggregate: 'sum', field: 'gross' },
    { name: 'rows', aggregate: 'count' },
    { name: 'mean', derived: { op: 'ratio', of: ['total', 'rows'] } },
  ];
  const showing = (name, value) =>
    dashboard(name, 'sums', { widgets: [{ id: 'chart', dataset: 'sums', values: [value] }] });
  ok(
    await api.post('/apply', {
      objects: [
        dealWith({ gross: formula('record.amount * 1.25') }),
        object('note', {
          fields: { deal: lookup('deal'), worth: formula('record.deal.gross'), about: formula('record.deal.title') },
        }),
      ],
      datasets: [dataset('sums', 'deal', { measures })],
      dashboards: [showing('means', 'mean'), showing('counts', 'rows')],
    }),
  );
  const users = async (query) =>
    ok(await api.get(`/meta/object/deal/references?${query}`)).references.map(({ name, path, through }) =>
      `${name} ${path} ${through?.field ?? ''}`.trim(),
    );
  expect(await users('field=amount')).toEqual(['deal fields.gross.expression']);
  expect(await users('field=amount&transitive=true')).toEqual([
    'deal fields.gross.expression',
    'sums measures.0.field gross',
    'note fields.worth.expression gross',
    'sums measures.2.derived.of total',
    'means widgets.0.values.0 mean',
  ]);
  expect((await users('transitive=true')).join()).toContain('counts');
});

it("lists an item's refusals under its former names, and not those of the next to take one", async () => {
  const api = await sandbox.start();
  const broken = (name) => api.trySave('page', page(name, { object: 'absent' }));
  await api.save('page', page('first'));
  await broken('first');
  await sleep(5);
  ok(await api.post('/meta/page/first/rename', { to: 'second' }));
  await api.save('page', page('first'));
  await broken('first');
  const { events } = ok(await api.get('/meta/page/second/audit'));
  expect(events.filter(({ outcome: ended }) => ended === 'denied')).toHaveLength(1);
  expect(ok(await api.get('/log/refusals?type=page&name=second')).refusals).toMatchObject([{ name: 'first' }]);
});

it('refuses a period that ends before it starts', async () => {
  const api = await sandbox.start();
  ok(await api.get('/log?since=2026-03-03T12:00:00Z&until=2026-03-03'));
  for (const route of ['/log?since=2026-03-04&until=2026-03-03', '/log/evidence?since=2026-03-04&until=2026-03-03'])
    expect(outcome(await api.get(route))).toBe('400 INVALID_REQUEST');
});
