import { finish, referencesTo, standingFindings } from '@metaledger/catalog';
import {
  choice,
  dashboard,
  dataset,
  dealWith,
  flow,
  listView,
  lookup,
  object,
  page,
  script,
  widget,
} from '../../../catalog/src/testing/bodies';
import { apply, given, remove, rename, save } from '../../../catalog/src/testing/given';

const STAGE = choice('open', 'won');
const deal = (more = {}, fields = {}) =>
  JSON.parse(JSON.stringify(dealWith({ cost: { type: 'number' }, stage: STAGE, ...fields }, more)));
const note = (more) => ['object', object('note', { fields: { deal: { ...lookup('deal'), ...more } } })];
const list = (config) => ['view', listView('deal', 'all', config)];
const form = (config) => ['view', { name: 'deal.edit', object: 'deal', viewKind: 'form', config }];
const step = (type, config) => [
  'flow',
  flow([
    ['start', { objectName: 'deal' }],
    [type, config],
  ]),
];
const nested = flow([['update_record', { objectName: 'deal', fields: { cost: 1 } }]]);
const component = (type, properties, more = {}) => [
  'page',
  page('home', { object: 'deal', regions: [{ name: 'main', components: [{ type, properties, ...more }] }] }),
];
const board = (more, inWidget = {}) => [
  'dashboard',
  dashboard('board', 'metrics', { widgets: [widget('metrics', inWidget)], ...more }),
];
const action = (more) => ['action', { name: 'run', label: 'Run', target: 'run', objectName: 'deal', ...more }];
const rowRule = (using) => [
  'permission',
  { name: 'crew', objects: {}, rowLevelSecurity: [{ name: 'r', object: 'deal', operation: 'all', using }] },
];
const openItem = (type, body) => [type, { name: 'holder', ...body }];

const start = (holder) => {
  const world = given(save('object', deal()), save('dataset', dataset('metrics', 'deal')));
  world.when(save(holder[0], holder[1])).thenAdvises();
  world.world.run(save(holder[0], holder[1]));
  return world;
};

/** The findings of a change, whether or not they refuse it. */
function findingsAfter({ world }, change) {
  try {
    return world.decide(change).advisories;
  } catch (refusal) {
    return refusal.issues;
  }
}

// prettier-ignore
const NAMING_COST = {
  error: [
    note({ type: 'summary', summaryOperations: { object: 'deal', field: 'id', function: 'count', relationshipField: 'id', filter: { cost: 1 } } }),
    step('create_record', { objectName: 'deal', fields: { cost: 1 } }), step('get_record', { objectName: 'deal', filter: { $or: [{ cost: 1 }] } }),
    step('loop', { body: nested }), step('parallel', { branches: [nested] }), step('try_catch', { try: flow([]), catch: nested }),
    step('decision', { conditions: [{ expression: 'record.cost > 1' }] }),
    step('start', { timeRelative: { object: 'deal', dateField: 'cost' } }),
    board({ globalFilters: [{ field: 'id', optionsFrom: { object: 'deal', valueField: 'id', labelField: 'cost' } }] }),
    ['report', { name: 'sums', label: 'x', dataset: 'metrics', values: ['total'], runtimeFilter: { cost: 1 } }],
    action({ params: [{ field: 'cost' }] }), action({ visible: 'record.cost > 1' }), action({ patch: { cost: 0 } }),
    ['page', page('home', { interfaceConfig: { source: 'deal', columns: ['cost'] } })],
    openItem('hook', { object: 'deal', condition: 'previous.cost != record.cost' }), openItem('sharing_rule', { object: 'deal', condition: 'record.cost > 1', sharedWith: { type: 'user', value: 'ann' } }),
    rowRule('cost > 1'), rowRule("cost = 1 AND title = 'x'"),
    openItem('seed', { object: 'deal', records: [{ cost: 1 }] }), openItem('mapping', { targetObject: 'deal', fieldMapping: [{ source: 'C', target: 'cost' }] }),
  ],
  warning: [
    note({ displayField: 'cost' }), note({ lookupColumns: [{ field: 'cost' }] }), note({ lookupFilters: [{ field: 'cost', operator: 'gt', value: 0 }] }),
    list({ grouping: { fields: [{ field: 'cost' }] } }), list({ rowColor: { field: 'cost' } }), list({ gallery: { visibleFields: ['cost'] } }),
    list({ tree: { labelField: 'cost' } }), list({ kanban: { groupByField: 'stage', columns: ['cost'] } }), list({ hiddenFields: ['cost'] }),
    list({ tabs: [{ filter: [{ field: 'cost', operator: 'gt' }] }] }), list({ conditionalFormatting: [{ condition: 'record.cost > 1' }] }),
    form({ subforms: [{ childObject: 'deal', amountField: 'cost' }] }), form({ sections: [{ fields: [{ field: 'title', visibleWhen: 'record.cost > 1' }] }] }),
    board({ globalFilters: [{ field: 'cost' }] }), board({ dateRange: { field: 'cost' } }), board({}, { filterBindings: { region: 'cost' } }),
    step('notify', { message: 'It costs {record.cost}.' }), step('decision', { condition: 'cost > 1' }),
    component('record:highlights', { fields: ['cost'] }), component('object-grid', { objectName: 'deal', filter: [['cost', '>', 1]] }),
    component('flex', { children: [{ type: 'element:number', properties: { object: 'deal', field: 'cost' } }] }),
    openItem('translation', { en: { objects: { deal: { fields: { cost: { label: 'Cost' } } } } } }),
    openItem('analytics_cube', { sql: 'deal', measures: { spent: { sql: 'SUM(cost)' } } }), openItem('webhook', { object: 'deal', payloadFields: ['cost'] }),
  ],
};

describe.each(Object.entries(NAMING_COST))('removing a field gives a finding of severity %s', (severity, holders) => {
  it.each(holders)('for a %s (%#), at the place where its name stands', (type, body) => {
    const [finding] = findingsAfter(
      start([type, body]),
      save('object', deal({}, { cost: undefined }), { force: true }),
    );
    expect(finding).toMatchObject({ severity, item: { type, name: body.name } });
    const keys = finding.path.split('.');
    const value = keys.reduce((parent, key) => parent[key], body);
    expect(
      finding.range ? value.slice(finding.range.start, finding.range.end) : keys.at(-1) === 'cost' ? 'cost' : value,
    ).toBe('cost');
  });
});

const bodyIn = ({ catalog }, type, name) => catalog.served({ type, name }).definition.body;

it.each(Object.values(NAMING_COST).flat())(
  'renaming a field rewrites a %s (%#), and nothing else in it',
  (type, body) => {
    const { world } = start([type, body]);
    const before = JSON.stringify(bodyIn(world, type, body.name));
    world.run(rename('object', 'deal', 'price', { field: 'cost' }));
    expect(JSON.stringify(bodyIn(world, type, body.name))).toBe(before.replace(/\bcost\b/g, 'price'));
  },
);

it.each([
  ['capability', 'audit', action({ requiredPermissions: ['export', 'audit'] })],
  ['capability', 'audit', ['object', object('note', { requiredPermissions: { read: ['audit'] } })]],
  ['object', 'deal', step('notify', { actionUrl: '/deal/{record.id}' })],
])('renaming the %s "%s" rewrites what may name it (%#)', (target, name, [type, body]) => {
  const { world } = start([type, body]);
  world.run(save('capability', { name: 'audit' }));
  const before = JSON.stringify(bodyIn(world, type, body.name));
  world.run(rename(target, name, 'other'));
  expect(JSON.stringify(bodyIn(world, type, body.name))).toBe(before.replaceAll(name, 'other'));
});

it('does not repeat the warnings of what a rename only rewrites', () => {
  given(save('object', deal()), save('dataset', dataset('metrics', 'deal', { surprise: 1 })))
    .when(rename('object', 'deal', 'sale'))
    .thenAdvises();
});

it.each([
  { validations: [{ name: 'v', type: 'format', message: 'x', field: 'cost', regex: '1' }] },
  { validations: [{ name: 'v', type: 'conditional', message: 'x', when: 'true', then: script('record.cost > 1') }] },
  { stageField: 'cost' },
  { titleFormat: '{title}: {cost}' },
  { activityMilestones: [{ field: 'cost', value: 1 }] },
])('guards a field that its own object names (%#)', (keys) => {
  const findings = findingsAfter(
    start(['object', deal(keys)]),
    save('object', deal(keys, { cost: undefined }), { force: true }),
  );
  expect(findings).toMatchObject([{ message: 'Object "deal" has no field "cost".' }]);
});

it("holds a state machine to its field's options, and warns of a filter on one that is removed", () => {
  const machine = {
    validations: [{ name: 'v', type: 'state_machine', message: 'x', field: 'stage', transitions: { open: ['won'] } }],
  };
  const narrowed = (more = {}) => save('object', deal(more, { stage: choice('open') }));
  start(['object', deal(machine)])
    .when(narrowed(machine))
    .thenRefused('INVALID_METADATA', { rule: 'option-unknown' });
  start(board({}, { filter: { stage: { $in: ['won', '{current_user_id}'] } } }))
    .when(narrowed())
    .thenAdvises({ rule: 'option-unknown', severity: 'warning' });
});

it('takes a name that may be built in as a guess: silent while it names nothing, and guarded once it does', () => {
  const world = start(list({ rowActions: ['edit', 'run'] }));
  expect(finish(standingFindings(world.catalog))).toEqual([]);
  world.world.run(save(...(action({}) as [string, object])));
  expect(referencesTo(world.catalog, { type: 'action', name: 'run' })).toMatchObject([{ path: 'config.rowActions.1' }]);
  world.when(remove('action', 'run')).thenAdvises({ rule: 'action-reference-unknown' });
});

it('guards an entry of a view container that a menu opens', () => {
  const app = {
    name: 'shop',
    label: 'x',
    navigation: [{ id: 'n', label: 'n', type: 'object', objectName: 'deal', viewName: 'open' }],
  };
  given(apply({ objects: [deal()], views: [{ object: 'deal', listViews: { open: { columns: [] } } }], apps: [app] }))
    .when(save('view', { name: 'deal', object: 'deal', listViews: {} }))
    .thenAdvises({ rule: 'view-reference-unknown', item: { name: 'shop' } });
});
