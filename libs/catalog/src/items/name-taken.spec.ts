import { datasource, listView, object } from '../testing/bodies';
import { code, given, remove, save, viaAdminRoute } from '../testing/given';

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

it('refuses to create a datasource that exists', () => {
  given(save('datasource', datasource('crm')))
    .when(viaAdminRoute('createDatasource', 'crm', datasource('crm')))
    .thenRefused('RESOURCE_CONFLICT', { rule: 'name-taken' });
});
