import { dashboard, dataset, listView, lookup, object, page, text, widget } from '../testing/bodies';
import { apply, code, draft, given, remove, save } from '../testing/given';
import { referencesTo } from './dependencies';

const flow = (name, config = {}) => ({
  name,
  label: name,
  type: 'api',
  nodes: [{ id: 's', type: 'start', label: 's', config }],
  edges: [],
});
const report = (more) => ({ name: 'holder', label: 'x', dataset: 'metrics', values: ['total'], ...more });
const app = (item) => ({
  name: 'holder',
  label: 'x',
  areas: [
    {
      id: 'a',
      label: 'a',
      navigation: [{ id: 'g', label: 'g', type: 'group', children: [{ id: 'n', label: 'n', ...item }] }],
    },
  ],
});
const holder = (more) => object('holder', more);
const summary = (to, field) =>
  holder({
    fields: {
      sum: { type: 'summary', summaryOperations: { object: to, field, function: 'sum', relationshipField: 'id' } },
    },
  });
const board = (more) => dashboard('holder', 'metrics', { widgets: [widget('metrics', more)] });
const metrics = (more) => dataset('holder', 'deal', more);
const list = (config) => listView('deal', 'holder', config);
const NAV = 'areas.0.navigation.0.children.0';

const world = apply({
  objects: [
    object('account', { fields: { title: text, owner: { type: 'user' } } }),
    object('deal', { fields: { ...object('').fields, account: lookup('account') } }),
  ],
  datasets: [dataset('metrics', 'deal')],
  dashboards: [dashboard('board', 'metrics')],
  pages: [page('home')],
  reports: [report({ name: 'sums' })],
  flows: [flow('process')],
  permissions: [{ name: 'sales', objects: {} }],
});

/** The type, a body that names something, a name that exists, the rule, and the path. */
const TABLE: [string, (name: string) => object, string, string, string][] = [
  [
    'object',
    (to) => holder({ fields: { link: lookup(to) } }),
    'deal',
    'object-reference-unknown',
    'fields.link.reference',
  ],
  ['object', (to) => summary(to, 'amount'), 'deal', 'object-reference-unknown', 'fields.sum.summaryOperations.object'],
  ['object', (to) => summary('deal', to), 'amount', 'object-field-ref-unknown', 'fields.sum.summaryOperations.field'],
  [
    'object',
    (to) => holder({ indexes: [{ fields: [to] }] }),
    'created_at',
    'object-field-ref-unknown',
    'indexes.0.fields.0',
  ],
  ['object', (to) => holder({ nameField: to }), 'title', 'object-field-ref-unknown', 'nameField'],
  ['object', (to) => holder({ displayNameField: to }), 'title', 'object-field-ref-unknown', 'displayNameField'],
  ['object', (to) => holder({ highlightFields: [to] }), 'title', 'object-field-ref-unknown', 'highlightFields.0'],
  ['object', (to) => holder({ searchableFields: [to] }), 'title', 'object-field-ref-unknown', 'searchableFields.0'],
  [
    'object',
    (to) => holder({ listViews: { all: { columns: [to] } } }),
    'title',
    'list-view-field-unknown',
    'listViews.all.columns.0',
  ],
  ['dataset', (to) => dataset('holder', to), 'deal', 'object-reference-unknown', 'object'],
  [
    'dataset',
    (to) => metrics({ dimensions: [{ name: 'd', field: `account.${to}` }] }),
    'title',
    'dataset-field-unknown',
    'dimensions.0.field',
  ],
  [
    'dataset',
    (to) => metrics({ measures: [{ name: 'm', aggregate: 'sum', field: to }] }),
    'amount',
    'dataset-field-unknown',
    'measures.0.field',
  ],
  ['dataset', (to) => metrics({ include: [to] }), 'account', 'dataset-field-unknown', 'include.0'],
  [
    'dataset',
    (to) => metrics({ filter: { $or: [{ $not: { [to]: { $in: [1] } } }] } }),
    'amount',
    'dataset-field-unknown',
    'filter.$or.0.$not.nothing',
  ],
  ['dashboard', (to) => dashboard('holder', to), 'metrics', 'widget-dataset-unknown', 'widgets.0.dataset'],
  ['dashboard', (to) => board({ dimensions: [to] }), 'by_title', 'widget-dimension-unknown', 'widgets.0.dimensions.0'],
  ['dashboard', (to) => board({ values: [to] }), 'total', 'widget-measure-unknown', 'widgets.0.values.0'],
  [
    'dashboard',
    (to) => board({ filter: { [to]: 'x' } }),
    'account.title',
    'widget-filter-field-unknown',
    'widgets.0.filter.nothing',
  ],
  ['view', (to) => ({ ...list({}), object: to }), 'deal', 'object-reference-unknown', 'object'],
  [
    'view',
    (to) => list({ data: { provider: 'object', object: to } }),
    'account',
    'object-reference-unknown',
    'config.data.object',
  ],
  ['view', (to) => list({ columns: [{ field: to }] }), 'title', 'list-view-field-unknown', 'config.columns.0.field'],
  [
    'view',
    (to) => list({ filter: [{ field: to, operator: 'notIn' }] }),
    'title',
    'list-view-field-unknown',
    'config.filter.0.field',
  ],
  [
    'view',
    (to) => list({ sort: [{ field: to, order: 'asc' }] }),
    'title',
    'list-view-field-unknown',
    'config.sort.0.field',
  ],
  ['view', (to) => list({ sort: `${to} desc` }), 'title', 'list-view-field-unknown', 'config.sort'],
  [
    'view',
    (to) => list({ calendar: { startDateField: 'created_at', colorField: to } }),
    'title',
    'list-view-field-unknown',
    'config.calendar.colorField',
  ],
  [
    'view',
    (to) => list({ chart: { dataset: to, values: ['total'] } }),
    'metrics',
    'chart-dataset-unknown',
    'config.chart.dataset',
  ],
  [
    'view',
    (to) => ({ name: 'deal.flat', object: 'deal', viewKind: 'list', columns: [to] }),
    'title',
    'list-view-field-unknown',
    'columns.0',
  ],
  [
    'view',
    (to) => ({ name: 'deal', listViews: { all: { columns: ['title'], data: { object: to } } } }),
    'deal',
    'object-reference-unknown',
    'listViews.all.data.object',
  ],
  ['report', (to) => report({ rows: [to] }), 'by_title', 'chart-dimension-unknown', 'rows.0'],
  [
    'report',
    (to) => report({ blocks: [{ dataset: 'metrics', values: [to] }] }),
    'total',
    'chart-measure-unknown',
    'blocks.0.values.0',
  ],
  ['page', (to) => page('holder', { object: to }), 'sys_user', 'object-reference-unknown', 'object'],
  [
    'action',
    (to) => ({ name: 'holder', label: 'x', type: 'url', objectName: to }),
    'deal',
    'object-reference-unknown',
    'objectName',
  ],
  [
    'action',
    (to) => ({ name: 'holder', label: 'x', type: 'flow', target: to }),
    'process',
    'action-flow-unknown',
    'target',
  ],
  ['app', (to) => app({ type: 'object', objectName: to }), 'deal', 'object-reference-unknown', `${NAV}.objectName`],
  [
    'permission',
    (to) => ({ name: 'holder', objects: { [to]: {} } }),
    '*',
    'object-reference-unknown',
    'objects.nothing',
  ],
  [
    'permission',
    (to) => ({ name: 'holder', objects: {}, fields: { [`deal.${to}`]: {} } }),
    'amount',
    'security-fls-unknown-field',
    'fields.deal.nothing',
  ],
];

const WARNINGS: typeof TABLE = [
  ['view', (to) => list({ type: 'page', pageName: to }), 'home', 'view-page-unresolved', 'config.pageName'],
  [
    'view',
    (to) => ({ ...list({}), viewKind: 'form', config: { sections: [{ fields: [to] }] } }),
    'title',
    'form-field-unknown',
    'config.sections.0.fields.0',
  ],
  [
    'app',
    (to) => app({ type: 'dashboard', dashboardName: to }),
    'board',
    'nav-target-unresolved',
    `${NAV}.dashboardName`,
  ],
  ['app', (to) => app({ type: 'page', pageName: to }), 'home', 'nav-target-unresolved', `${NAV}.pageName`],
  ['app', (to) => app({ type: 'report', reportName: to }), 'sums', 'nav-target-unresolved', `${NAV}.reportName`],
  [
    'book',
    (to) => ({ name: 'holder', groups: [], audience: { permissionSet: to } }),
    'sales',
    'security-book-audience-unknown-set',
    'audience.permissionSet',
  ],
  [
    'flow',
    (to) => flow('holder', { objectName: to }),
    'deal',
    'flow-trigger-unknown-object',
    'nodes.0.config.objectName',
  ],
];

it.each(TABLE)(
  'refuses a %s (%#) that names nothing, with one finding, and only advises its draft',
  (type, naming, existing, rule, path) => {
    given(world)
      .when(save(type, naming(existing)))
      .thenAdvises();
    given(world)
      .when(save(type, naming('nothing')))
      .thenRefused('INVALID_METADATA', { rule, path, severity: 'error' });
    given(world)
      .when(draft(type, naming('nothing')))
      .thenAdvises({ rule, path });
  },
);

it.each(WARNINGS)('warns of a %s (%#) that names nothing', (type, naming, existing, rule, path) => {
  given(world)
    .when(save(type, naming(existing)))
    .thenAdvises();
  given(world)
    .when(save(type, naming('nothing')))
    .thenAdvises({ rule, path, severity: 'warning' });
});

describe('from the side of what is depended on', () => {
  const throughLookup = save('dashboard', board({ filter: { 'account.title': 'x' } }));
  const blamesTheBoard = { rule: 'widget-filter-field-unknown', item: { type: 'dashboard', name: 'holder' } };

  it('a field that is reached through a dataset and a lookup cannot be removed', () => {
    given(world, throughLookup)
      .when(save('object', object('account', { fields: {} }), { force: true }))
      .thenRefused('INVALID_METADATA', blamesTheBoard);
    expect(
      referencesTo(given(world, throughLookup).catalog, { type: 'object', name: 'account' }).map(({ name }) => name),
    ).toEqual(['holder', 'deal']);
  });

  it('a lookup on the way cannot be turned elsewhere', () => {
    const turned = object('deal', { fields: { ...object('').fields, account: lookup('bare') } });
    given(world, throughLookup, save('object', { name: 'bare', fields: {} }))
      .when(save('object', turned))
      .thenRefused('INVALID_METADATA', blamesTheBoard);
  });

  it("the host's user object, once it is defined, must have the fields that are reached through it", () => {
    given(world, save('dataset', metrics({ include: ['account.owner.email'] })))
      .when(save('object', object('sys_user')))
      .thenRefused('INVALID_METADATA', { rule: 'dataset-field-unknown' });
  });

  it('a deletion in use wins in a mixed batch', () => {
    const batch = { manifest: { id: 'app', name: 'app', version: '1.0.0' } };
    given(
      apply({ ...batch, pages: [page('about')], objects: [object('note')] }),
      save('page', page('outside', { object: 'note' })),
    )
      .when(apply({ ...batch, pages: [page('about', { object: 'nothing' })] }, { prune: true, force: true }))
      .thenRefused('ITEM_IN_USE', { item: { name: 'outside' } }, { item: { name: 'about' } });
  });

  it('a deletion that only adds a warning goes through', () => {
    given(world, save('view', list({ type: 'page', pageName: 'home' })))
      .when(remove('page', 'home'))
      .thenAdvises({ rule: 'view-page-unresolved' });
  });

  it('code depends on stored items too', () => {
    given(save('object', object('deal')), code({ datasets: [dataset('metrics', 'deal')] }))
      .when(remove('object', 'deal'))
      .thenRefused('ITEM_IN_USE');
  });
});

it('lets objects refer to themselves and to each other, in any order', () => {
  const pair = [
    object('a', { fields: { other: lookup('b'), parent: lookup('a') } }),
    object('b', { fields: { other: lookup('a') } }),
  ];
  given()
    .when(apply({ objects: pair }))
    .thenAppends('ItemSaved', 'ItemSaved');
});

it('knows a standing finding again when its index has moved', () => {
  const broken = [
    code({ objects: [object('deal')], datasets: [dataset('gone', 'deal')] }),
    save('dashboard', dashboard('holder', 'gone')),
    code({}),
    world,
  ];
  given(...broken)
    .when(save('dashboard', board({})))
    .thenAppends('ItemSaved');
  given(...broken)
    .when(save('dashboard', dashboard('holder', '', { widgets: [widget('metrics'), widget('gone')] })))
    .thenAppends('ItemSaved');
});

it('refuses a field path that goes round and round', () => {
  given()
    .when(save('object', holder({ fields: { m: lookup('holder') }, nameField: `${'m.'.repeat(8000)}id` })))
    .thenRefused('INVALID_METADATA', { message: expect.stringContaining('16 segments') });
});

it('finds no field in a name that every JavaScript object has', () => {
  given()
    .when(save('object', holder({ nameField: 'constructor' })))
    .thenRefused('INVALID_METADATA');
});

it('lists 1,000 findings, counts the rest, and suggests names for the first 20', () => {
  const refusal = given(world)
    .when(save('view', list({ columns: Array(1200).fill('titel') })))
    .thenRefused('INVALID_METADATA');
  expect([refusal.issues.length, refusal.omitted]).toEqual([1000, 200]);
  expect(refusal.issues.filter(({ hint }) => hint.includes('Did you mean "title"'))).toHaveLength(20);
});
