import { finish, listServed, readServed, standingFaults } from '..';
import { dashboard, dataset, datasource, listView, object, page, text } from '../testing/bodies';
import { apply, code, discard, draft, given, publish, remove, rollback, save, viaAdminRoute } from '../testing/given';

describe('Code wins', () => {
  const coded = code({ pages: [page('home', { label: 'code' })], datasources: [datasource('crm')] });
  const home = { type: 'page', name: 'home' };
  const shadowed = [save('page', page('home', { label: 'stored' })), draft('page', page('home')), coded];

  it.each([
    ['save', save('page', page('home'), { force: true })],
    ['draft', draft('page', page('home'))],
    ['publish', publish('page', 'home')],
    ['rollback', rollback('page', 'home', 1)],
    ['delete', remove('page', 'home')],
    ['apply', apply({ pages: [page('home')] })],
    ["an organization's save", save('page', page('home'), { organizationId: 'north' })],
    ['a patch', viaAdminRoute('patchDatasource', 'crm')],
  ])('against %s, naming the file', (_, step) => {
    expect(given(coded).when(step).thenRefused('NOT_OVERRIDABLE').message).toMatch(/app\/\w+\.json/);
  });

  it('and counts as unchanged in an apply', () => {
    given(coded)
      .when(
        apply({
          pages: [page('home', { label: 'code' })],
          datasources: [datasource('crm', { config: { password: 'x' } })],
        }),
      )
      .thenAppends();
  });

  it('over a stored item, which is kept, reported, removable, and served again when code leaves', () => {
    const { catalog } = given(...shadowed);
    expect(readServed(catalog, home)?.base.body.label).toBe('code');
    expect(finish(standingFaults(catalog))).toMatchObject([{ rule: 'stored-shadowed', severity: 'warning' }]);
    given(...shadowed)
      .when(remove('page', 'home'))
      .thenAppends('ItemDeleted');
    given(...shadowed)
      .when(discard('page', 'home'))
      .thenAppends('DraftDiscarded');
    expect(readServed(given(...shadowed, code({})).catalog, home)?.base.body.label).toBe('stored');
  });
});

describe('an extension', () => {
  const base = object('deal', { label: 'Deal', indexes: [{ fields: ['title'] }] });
  const extensions = [
    { name: 'late', extend: 'deal', priority: 300, label: 'Late', fields: { title: { type: 'textarea' } } },
    {
      name: 'early',
      extend: 'deal',
      label: 'Early',
      description: 'Extended',
      fields: { tier: text },
      indexes: [{ fields: ['tier'] }],
    },
  ];
  const extended = () => given(save('object', base), code({ object_extensions: extensions }));
  const served = () => readServed(extended().catalog, { type: 'object', name: 'deal' })!.definition.body;

  it('is merged by priority, and resolves', () => {
    expect(served()).toMatchObject({
      label: 'Late',
      fields: { title: { type: 'textarea' }, tier: text },
      indexes: [{ fields: ['title'] }, { fields: ['tier'] }],
    });
    extended()
      .when(save('view', listView('deal', 'tiers', { columns: ['tier'] })))
      .thenAppends('ItemSaved');
  });

  it('is never absorbed by its base', () => {
    extended().when(save('object', served())).thenAppends();
    const catalog = extended()
      .when(save('object', { ...served(), icon: 'star' }))
      .thenAppends('ItemSaved');
    expect(catalog.slot({ type: 'object', name: 'deal' })?.active?.body).toEqual({ ...base, icon: 'star' });
  });

  it('depends on its object, and cannot be stored', () => {
    extended().when(remove('object', 'deal')).thenRefused('ITEM_IN_USE');
    extended()
      .when(save('object_extension', { name: 'more', extend: 'deal' }))
      .thenRefused('NOT_CREATABLE');
  });
});

describe('a view container', () => {
  const all = { columns: ['title'] };
  const container = {
    name: 'deal',
    object: 'deal',
    list: all,
    form: {},
    listViews: { wide: { columns: ['amount'] }, all },
    formViews: { all: { type: 'tabbed' } },
  };
  const deal = save('object', object('deal'));

  it('is listed as its entries, without repeats or clashes', () => {
    const entries = listServed(given(deal, save('view', container)).catalog, 'view', undefined).map(
      ({ definition: { body } }) => [body.name, body.viewKind, body.isDefault],
    );
    expect(entries).toEqual([
      ['deal.all', 'list', true],
      ['deal.all_2', 'form', false],
      ['deal.form', 'form', true],
      ['deal.wide', 'list', false],
    ]);
  });

  it('owns the names that it yields, from both sides', () => {
    const entry = save('view', listView('deal', 'all'));
    given(deal, save('view', container)).when(entry).thenRefused('RESOURCE_CONFLICT');
    given(deal, save('view', container)).when(remove('view', 'deal.all')).thenRefused('RESOURCE_CONFLICT');
    given(deal, entry).when(save('view', container)).thenRefused('RESOURCE_CONFLICT');
    given(deal, code({ views: [container] }))
      .when(entry)
      .thenRefused('NOT_OVERRIDABLE');
  });
});

describe('an organization', () => {
  const north = { organizationId: 'north' };
  const shared = apply({
    objects: [object('deal')],
    datasets: [dataset('metrics', 'deal')],
    dashboards: [dashboard('board', 'metrics')],
  });
  const withMeasures = (...names) =>
    dataset('metrics', 'deal', { measures: names.map((name) => ({ name, aggregate: 'count' })) });
  const charting = (measure) =>
    dashboard('board', '', { widgets: [{ id: 'w', dataset: 'metrics', values: [measure] }] });

  it('may have only some types of its own', () => {
    given()
      .when(save('object', object('deal'), north))
      .thenRefused('NOT_OVERRIDABLE');
  });

  it("sees nothing of another's, not even in a hint", () => {
    const refusal = given(shared, save('dataset', dataset('north_metrics', 'deal'), north))
      .when(save('dashboard', dashboard('board', 'north_metric'), { organizationId: 'south' }))
      .thenRefused('INVALID_METADATA');
    expect(JSON.stringify(refusal.issues)).not.toContain('north_metrics');
  });

  it('cannot be reached from another by a name that spells its key', () => {
    given(shared, save('dataset', dataset('own', 'deal'), north))
      .when(
        save(
          'report',
          { name: 'spy', label: 'x', dataset: 'own/north', values: ['total'] },
          { organizationId: 'south' },
        ),
      )
      .thenRefused('INVALID_METADATA', { rule: 'chart-dataset-unknown' });
  });

  it("neither inherits the environment's fault as an excuse, nor is trapped by it", () => {
    const broken = page('home', { object: 'gone' });
    const before = [code({ objects: [object('gone')] }), save('page', broken), code({})];
    given(...before)
      .when(save('page', broken, north))
      .thenRefused('INVALID_METADATA');
    given(...before, save('page', page('home'), north))
      .when(remove('page', 'home', north))
      .thenAppends('ItemDeleted');
  });

  it("cannot break the environment's items for itself", () => {
    given(shared)
      .when(save('dataset', withMeasures(), north))
      .thenRefused('INVALID_METADATA', { item: { name: 'board' } });
  });

  it('is protected from changes to the environment', () => {
    const overridden = [
      shared,
      save('dataset', withMeasures('total'), north),
      save('dataset', withMeasures('total', 'extra')),
    ];
    given(...overridden)
      .when(save('dashboard', charting('extra')))
      .thenRefused('INVALID_METADATA', { message: expect.stringContaining('"north"') });
    given(shared, save('dashboard', dashboard('own', 'metrics'), north), remove('dashboard', 'board'))
      .when(remove('dataset', 'metrics'))
      .thenRefused('ITEM_IN_USE', { item: { name: 'own', ...north } });
  });

  it("falls back to the environment's item only if that will do", () => {
    given(shared, save('dataset', withMeasures('total', 'extra'), north), save('dashboard', charting('extra'), north))
      .when(remove('dataset', 'metrics', north))
      .thenRefused('INVALID_METADATA');
  });
});
