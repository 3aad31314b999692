import { dashboard, dataset, object, page } from '../testing/bodies';
import { apply, code, given, remove, save } from '../testing/given';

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

  it("neither inherits the environment's finding as an excuse, nor is trapped by it", () => {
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
