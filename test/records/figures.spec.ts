import { text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { onPostgres, onSqlite } from './external-databases';
import { board, DEAL, figure, loadSales, REVENUE, sales } from './sales';
import { create, HIDDEN, number, openChange, READ, renameField, rowRule } from './shapes';
import { RECORD_STORES } from './stores';

const sandbox = useNodes();
const FORBIDDEN = '403 FORBIDDEN';

const ask = (api, selection, query = '') =>
  api.post(`/analytics/dataset/query${query}`, {
    datasetName: 'sales',
    selection: { measures: ['revenue'], ...selection },
  });
const cells = ({ rows }) => rows.map(Object.values);
const table = async (api, selection = {}, query = '') => cells(ok(await ask(api, selection, query)));
const widgets = async (api, choices = {}) =>
  ok(await api.post('/analytics/dashboard/query', { dashboardName: 'board', ...choices })).widgets;
const moved = async (api, name) => ok(await api.get(`/changes/${name}/figures`));

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`figures on ${store}`, () => {
    const start = async () => sandbox.start({ env: await env() });

    // prettier-ignore
    it('show labels beside raw values, follow daylight saving, and compare periods', async () => {
      const api = await loadSales(await start());
      expect(ok(await ask(api, { dimensions: ['firm', 'stage'], runtimeFilter: { stage: 'won' } }))).toMatchObject({
        rows: [{ firm: 'Quay', stage: 'Closed won', revenue: 1000.1 }, { firm: 'Quay', revenue: 20.2 }],
        drillRawRows: [{ firm: 'a', stage: 'won' }, { firm: 'b' }],
        fields: [{ name: 'firm' }, { name: 'stage' }, { label: 'Revenue', format: '0,0.00', currency: 'EUR' }],
      });
      // The 26th has 25 hours there.
      expect(await table(api, { dimensions: ['signed'], dateGranularity: 'day', timezone: 'Europe/Oslo' })).toEqual([['2025-10-26', 1020.3], ['2025-10-27', 300], [null, 4]]);
      const march = { timeDimensions: [{ dimension: 'month', dateRange: ['2025-03-01', '2025-03-31'] }] };
      expect(await table(api, { ...march, compareTo: { kind: 'previousPeriod' } })).toEqual([[320.2, 1000.1]]);
      expect(await table(api, { ...march, dimensions: ['month'], compareTo: { kind: 'previousYear' } })).toEqual([['2025-03', 320.2, 4]]);
      const dataset = { object: 'firm', dimensions: [], measures: [{ name: 'most', aggregate: 'max', field: 'volume' }] };
      expect(cells(ok(await api.post('/analytics/dataset/query', { dataset, selection: { measures: ['most'] } })))).toEqual([[1000.1]]);
    });

    it('put each earlier record beside the period that its day falls in once it is moved forward', async () => {
      const api = await loadSales(await start());
      await create(api, 'deal', { amount: 7, closes: '2024-02-29', signed: '2025-09-30T22:30:00Z' });
      const compared = (dimension, granularity, dateRange, kind, timezone?) =>
        table(api, { timeDimensions: [{ dimension, granularity, dateRange }], compareTo: { kind }, timezone });
      const [march, spring] = [
        ['2025-03-01', '2025-03-31'],
        ['2025-04-01', '2025-06-30'],
      ];
      expect(await compared('month', 'month', march, 'previousPeriod')).toEqual([['2025-03', 320.2, 1000.1]]);
      expect(await compared('month', 'quarter', spring, 'previousPeriod')).toEqual([['2025-Q2', 0, 1320.3]]);
      expect(await compared('month', 'month', spring, 'previousPeriod')).toEqual([
        ['2025-05', 0, 1300.1],
        ['2025-06', 0, 20.2],
      ]);
      expect(await compared('month', 'day', ['2025-02-28', '2025-03-01'], 'previousYear')).toEqual([
        ['2025-02-28', 0, 7],
        ['2025-03-01', 300, 0],
      ]);
      expect(await compared('signed', 'day', ['2025-10-26', '2025-11-19'], 'previousPeriod', 'Europe/Oslo')).toEqual([
        ['2025-10-26', 1020.3, 7],
        ['2025-10-27', 300, 0],
      ]);
    });

    it('add up money that a double cannot hold', async () => {
      const api = await loadSales(await start());
      await create(api, 'deal', { amount: 900_000_000_000_000 });
      await create(api, 'deal', { amount: 0.000_01 });
      expect(await table(api)).toEqual([['900000000001324.30001']]);
    });

    it('follow renames and a rollback, and are the same after a restart', async () => {
      const api = await loadSales(await start());
      await api.save('dashboard', board([figure('all', { dimensions: ['region'], filter: { stage: 'won' } })]));
      const before = cells((await widgets(api))[0]);
      await renameField(api, 'deal', 'amount', 'price');
      await renameField(api, 'deal', 'stage', 'phase');
      ok(await api.post('/meta/object/firm/rename', { to: 'company' }));
      ok(await api.post('/meta/dataset/sales/rename', { dimension: 'stage', to: 'step' }));
      ok(await api.post('/meta/dataset/sales/rename', { measure: 'revenue', to: 'takings' }));
      await api.restart();
      expect([cells((await widgets(api))[0]), before.length]).toEqual([before, 2]);
      ok(await api.post('/meta/dashboard/board/rollback', { toVersion: 1 }));
      expect((await widgets(api))[0].rows).toEqual([{ takings: 1324.3 }]);
    });

    it("count only an organization's rows, by its own copy and fields", async () => {
      const api = await start();
      const [north, south] = [api.inOrganization('north'), api.inOrganization('south')];
      await loadSales(north, api, { tenancy: { enabled: true } });
      await south.save('object_extension', { name: 'deal', extend: 'deal', fields: { bonus: number } });
      await south.save('dataset', sales({ ...REVENUE, field: 'bonus' }));
      await create(south, 'deal', { amount: 7, bonus: 0.5 });
      expect([await table(north), await table(south), await table(api)]).toEqual([[[1324.3]], [[0.5]], [[1331.3]]]);
    });

    it('hold a member to its rows and fields, in what is joined too', async () => {
      const api = await loadSales(await start());
      const member = async (name, set) => {
        await api.save('permission', { name, objects: { deal: READ, firm: READ }, ...set });
        return api.withRoles(name, [], { permissionSets: [name] });
      };
      const northern = await member('northern', { rowLevelSecurity: [rowRule('firm', 'select', 'region == "north"')] });
      expect(await table(northern, { dimensions: ['region'] })).toEqual([
        ['north', 1000.1],
        [null, 324.2],
      ]);
      expect((await table(northern, { dimensions: ['firm'] })).map(([name]) => name)).toEqual(['b', 'Quay', null]);
      expect(await table(northern, { runtimeFilter: { region: 'south' } })).toEqual([[0]]);

      const junior = await member('junior', { fields: { 'deal.amount': HIDDEN, 'firm.name': HIDDEN } });
      const counted = { measures: ['deals'] };
      for (const selection of [
        {},
        { measures: ['gross'] },
        { ...counted, order: { revenue: 'asc' } },
        { ...counted, runtimeFilter: { amount: 4 } },
      ])
        expect(outcome(await ask(junior, selection))).toBe(FORBIDDEN);
      expect((await ask(junior, { ...counted, dimensions: ['firm'] })).text).not.toContain('Quay');
      await api.save('dashboard', board([figure('money'), figure('count', { values: ['deals'] })]));
      expect(await widgets(junior)).toMatchObject([
        { error: { code: 'FORBIDDEN' }, rows: [] },
        { rows: [{ deals: 4 }] },
      ]);
    });

    it('preview a change over the live records, and alter no table', async () => {
      const schema = 'create table notes (id integer primary key, pay integer); insert into notes values (1, 50)';
      const { api } = await (store === 'SQLite' ? onSqlite : onPostgres)(sandbox, schema, []);
      await loadSales(api);
      await api.save('dashboard', board([figure('all'), figure('count', { values: ['deals'] }), figure('old')]));
      const change = await openChange(api, 'bonus');
      await api.save('object', { ...DEAL, fields: { ...DEAL.fields, bonus: number } }, change);
      await api.save('dataset', sales({ ...REVENUE, field: 'bonus' }), change);
      await api.save('dashboard', board([figure('all'), figure('count', { values: ['deals'] })]), change);
      expect([await table(api), await table(api, {}, change)]).toEqual([[[1324.3]], [[0]]]);
      expect((await moved(api, 'bonus')).figures).toMatchObject([
        { widget: 'all', before: [{ revenue: 1324.3 }], after: [{ revenue: 0 }] },
        { widget: 'old', after: null },
      ]);
      const shown = await sandbox.cli(['change', 'show', 'bonus'], api);
      expect(shown.output).toContain('board/all\n    - revenue: 1324.3\n    + revenue: 0\n');

      await renameField(api, 'deal', 'amount', 'price', await openChange(api, 'naming'));
      expect(await moved(api, 'naming')).toEqual({ figures: [], unchecked: [] });

      // An author must not read a table that nobody has bound, by binding it in a change.
      const author = await api.withRoles('author', ['author', 'data-reader']);
      const peek = await openChange(author, 'peek');
      await author.save('object', { name: 'notes', datasource: 'theirs', external: {}, fields: { pay: number } }, peek);
      const dataset = { object: 'notes', dimensions: [], measures: [{ name: 'pay', aggregate: 'sum', field: 'pay' }] };
      const peeking = (who) =>
        who.post(`/analytics/dataset/query${peek}`, { dataset, selection: { measures: ['pay'] } });
      expect([outcome(await peeking(author)), cells(ok(await peeking(api)))]).toEqual([FORBIDDEN, [[50]]]);
    });

    it('keep from an author the values that a change would bring back', async () => {
      const api = await start();
      const north = api.inOrganization('north');
      const staff = (fields) => ({ name: 'staff', tenancy: { enabled: true }, fields: { title: text, ...fields } });
      const extension = (fields) => ({ name: 'staff', extend: 'staff', fields });
      await api.save('object', staff({ pay: number }));
      await api.save('object', { name: 'gone', fields: { pay: number } });
      await north.save('object_extension', extension({ bonus: number }));
      await create(north, 'staff', { pay: 50, bonus: 5 });
      await create(api, 'gone', { pay: 60 });
      await api.save('object', staff({}), '?force=true');
      await north.save('object_extension', extension({}), '?force=true');
      ok(await api.delete('/meta/object/gone'));
      const summing = (who, query, object, field) =>
        who.post(`/analytics/dataset/query${query}`, {
          dataset: { object, dimensions: [], measures: [{ name: 'sum', aggregate: 'sum', field }] },
          selection: { measures: ['sum'] },
        });

      const author = await api.withRoles('author', ['author', 'data-reader']);
      const change = await openChange(author, 'peek');
      await author.save('object', staff({ fresh: number }), change);
      expect(cells(ok(await summing(author, change, 'staff', 'fresh')))).toEqual([[0]]);
      await author.save('object', staff({ pay: number }), `${change}&force=true`);
      await author.save('object', { name: 'gone', fields: { pay: number } }, change);
      for (const [object, sum] of [
        ['staff', 50],
        ['gone', 60],
      ]) {
        expect(outcome(await summing(author, change, object, 'pay'))).toBe(FORBIDDEN);
        expect(cells(ok(await summing(api, change, object, 'pay')))).toEqual([[sum]]);
      }
      const tenant = await api.withRoles('tenant', ['author', 'data-reader'], { organizationId: 'north' });
      const own = await openChange(tenant, 'own');
      await tenant.save('object_extension', extension({ bonus: number }), own);
      expect(cells(ok(await summing(tenant, own, 'staff', 'bonus')))).toEqual([[0]]);
    });

    it("show what a change of the environment would do to an organization's own dashboard", async () => {
      const api = await start();
      const north = await loadSales(api.inOrganization('north'), api, { tenancy: { enabled: true } });
      await create(api.inOrganization('south'), 'deal', { amount: 7, stage: 'won' });
      await north.save('dashboard', { ...board(), name: 'ours' });
      await api.save('dataset', sales({ ...REVENUE, filter: { stage: 'won' } }), await openChange(api, 'won'));
      expect((await moved(api, 'won')).figures).toMatchObject([
        { dashboard: 'board', before: [{ revenue: 1331.3 }], after: [{ revenue: 1027.3 }] },
        { dashboard: 'ours', organizationId: 'north', before: [{ revenue: 1324.3 }], after: [{ revenue: 1020.3 }] },
      ]);
    });

    it('refuse too many groups, unless a limit picks from them', async () => {
      const rows =
        'with recursive n(i) as (select 1 union all select i + 1 from n where i < 10001) select i as id, i as size from n';
      const { api: theirs } = await (store === 'SQLite' ? onSqlite : onPostgres)(
        sandbox,
        `create table many as ${rows}`,
        [],
      );
      await theirs.save('object', { name: 'many', datasource: 'theirs', external: {}, fields: { size: number } });
      const dataset = {
        object: 'many',
        dimensions: [{ name: 'size', field: 'size' }],
        measures: [{ name: 'all', aggregate: 'count' }],
      };
      const asking = (more) =>
        theirs.post('/analytics/dataset/query', {
          dataset,
          selection: { measures: ['all'], dimensions: ['size'], ...more },
        });
      expect((await asking({})).body).toMatchObject({
        code: 'INVALID_REQUEST',
        message: expect.stringContaining('10,000 groups'),
      });
      expect(cells(ok(await asking({ order: { size: 'desc' }, limit: 1 })))).toEqual([[10_001, 1]]);
    });
  });
}

it.each([
  [{ measures: ['revenu'] }, '"revenue"'],
  [{ dimensions: ['regoin'] }, '"region"'],
  [{ runtimeFilter: { 'firm.nmae': 'x' } }, '"name"'],
  [{ order: { deal: 'asc' } }, '"deals"'],
  [{ timeDimensions: [{ dimension: 'month', dateRange: 'this_mnth' }] }, '"this_month"'],
  [{ compareTo: { kind: 'previousYear' } }, 'needs a date range'],
])('says what was meant by %j', async (selection, meant) => {
  const reply = await ask(await loadSales(await sandbox.start()), selection);
  expect([reply.status, reply.body.message]).toEqual([400, expect.stringContaining(meant)]);
});

it("applies a dashboard's filters, with their defaults and bindings", async () => {
  const api = await loadSales(await sandbox.start());
  await create(api, 'deal', { stage: 'won', amount: 9, closes: new Date().toISOString().slice(0, 10) });
  await api.save('dataset', {
    name: 'firms',
    label: 'Firms',
    object: 'firm',
    dimensions: [],
    measures: [{ name: 'revenue', aggregate: 'count' }],
  });
  const all = [
    figure('plain'),
    figure('free', { filterBindings: { stage: false, dateRange: false } }),
    figure('signed', { filterBindings: { dateRange: 'signed' } }),
    figure('firms', { dataset: 'firms' }),
    figure('top', { dimensions: ['region'], options: { sortBy: 'revenue', sortOrder: 'desc', limit: 1 } }),
  ];
  const globalFilters = [{ field: 'stage', type: 'select', defaultValue: 'won' }];
  await api.save(
    'dashboard',
    board(all, { globalFilters, dateRange: { field: 'closes', defaultRange: 'last_7_days' } }),
  );
  const under = async (choices) => (await widgets(api, choices)).map(({ rows }) => rows[0]?.revenue);
  expect(await under({})).toEqual([9, 1333.3, 0, 2, 9]);
  expect(await under({ dateRange: 'all' })).toEqual([1029.3, 1333.3, 1029.3, 2, 1000.1]);
  expect(await under({ dateRange: ['2025-03-01', '2025-10-25'], filters: { stage: null } })).toEqual([
    320.2, 1333.3, 1000.1, 2, 320.2,
  ]);
  expect((await widgets(api))[3].ignoredFilters).toEqual(['dateRange', 'stage']);
  for (const choices of [{ filters: { stag: 'won' } }, { dateRange: 'soon' }, { timezone: 'Mars/Olympus' }])
    expect((await api.post('/analytics/dashboard/query', { dashboardName: 'board', ...choices })).status).toBe(400);
});

it('runs a matrix report with its totals, and each block of a joined one', async () => {
  const api = await loadSales(await sandbox.start());
  const run = async (report) => {
    await api.save('report', { name: 'sums', label: 'Sums', ...report });
    return ok(await api.post('/analytics/report/query', { reportName: 'sums' }));
  };
  const plot = { dataset: 'sales', rows: ['stage'], values: ['deals'] };
  const { totals } = await run({ ...plot, type: 'matrix', columns: ['region'] });
  // prettier-ignore
  expect(totals.map(cells)).toEqual([[['Closed won', 2], ['Pending', 2]], [['north', 1], ['south', 2], [null, 1]], [[4]]]);
  const blocks = ['won', 'open'].map((name) => ({ ...plot, name, runtimeFilter: { stage: name } }));
  const joined = await run({ type: 'joined', runtimeFilter: { region: 'south' }, blocks });
  expect(joined.blocks.map(cells)).toEqual([[['Closed won', 1]], [['Pending', 1]]]);
});

it('groups by no secret, and runs nothing on an object that the API does not list', async () => {
  const api = await sandbox.start();
  await api.save('object', { name: 'login', fields: { key: { type: 'secret' }, title: text } });
  await api.save('object', { name: 'aside', fields: { title: text }, enable: { apiMethods: ['get'] } });
  for (const [object, field] of [
    ['login', 'key'],
    ['aside', 'title'],
  ]) {
    await create(api, 'login', { key: 'open sesame' });
    const dataset = { object, dimensions: [{ name: 'by', field }], measures: [{ name: 'all', aggregate: 'count' }] };
    const reply = await api.post('/analytics/dataset/query', {
      dataset,
      selection: { measures: ['all'], dimensions: ['by'] },
    });
    expect([400, 405]).toContain(reply.status);
  }
});

it('gives the widgets of one request no more than its limit in all', async () => {
  const api = await sandbox.start();
  await api.save('object', { name: 'note', fields: { title: { type: 'textarea' } } });
  const titles = Array.from({ length: 100 }, (_, at) => ({ title: String(at).repeat(4000) }));
  ok(await api.post('/data/note/createMany', titles));
  const dimensions = [{ name: 'title', field: 'title' }];
  await api.save('dataset', {
    ...sales(),
    object: 'note',
    dimensions,
    measures: [{ name: 'revenue', aggregate: 'count' }],
  });
  await api.save('dashboard', board(titles.slice(0, 30).map((_, at) => figure(`w${at}`, { dimensions: ['title'] }))));
  const all = await widgets(api);
  expect(new Set(all.map(({ error, rows }) => error?.code ?? rows.length))).toEqual(
    new Set([100, 'PAYLOAD_TOO_LARGE']),
  );
  expect(JSON.stringify(all).length).toBeLessThan(33 * 2 ** 20);
});
