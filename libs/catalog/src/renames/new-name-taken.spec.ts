import { dashboard, dataset, listView, object, page, text } from '../testing/bodies';
import { apply, code, draft, given, remove, rename, save } from '../testing/given';

const taken = { rule: 'name-taken' };
const deals = apply({ objects: [object('deal')], datasets: [dataset('deals', 'deal')] });

it.each([
  ['an item', save('page', page('start'))],
  ['a draft', draft('page', page('start'))],
  ['code', code({ pages: [page('start')] })],
  ["an organization's item", save('page', page('start'), { organizationId: 'north' })],
])('refuses a name that %s has', (_, holder) => {
  given(save('page', page('home')), holder)
    .when(rename('page', 'home', 'start'))
    .thenRefused('RESOURCE_CONFLICT', taken);
});

it('lets an item return with its draft, but not to a name that a draft has taken since', () => {
  const [home, drafted, away] = [
    save('page', page('home')),
    draft('page', page('home', { label: 'Next' })),
    rename('page', 'home', 'start'),
  ];
  given(home, drafted, away)
    .when(rename('page', 'start', 'home'))
    .thenAppends(
      { renamedTo: 'home' },
      { renamedFrom: 'start' },
      { identities: { home: 'home' } },
      { event: 'DraftDiscarded', name: 'start' },
      { event: 'DraftSaved', name: 'home' },
    );
  given(home, away, drafted)
    .when(rename('page', 'start', 'home'))
    .thenRefused('RESOURCE_CONFLICT', taken);
});

it('takes the name of a deleted item', () => {
  given(
    deals,
    save('dashboard', dashboard('a', 'deals')),
    save('dashboard', dashboard('b', 'deals')),
    remove('dashboard', 'b'),
  )
    .when(rename('dashboard', 'a', 'b'))
    .thenAppends({ name: 'a', renamedTo: 'b' }, { name: 'b', renamedFrom: 'a' }, { identities: { b: 'a' } });
});

it('refuses the name of another field, of a system field, and of a view that comes with the object', () => {
  for (const to of ['title', 'created_at'])
    given(deals)
      .when(rename('object', 'deal', to, { field: 'amount' }))
      .thenRefused('RESOURCE_CONFLICT', { ...taken, message: expect.stringMatching(/another field has that name/) });
  given(deals, save('view', listView('deal', 'all')), save('view', { ...listView('deal', 'all'), name: 'sale.all' }))
    .when(rename('object', 'deal', 'sale'))
    .thenRefused('RESOURCE_CONFLICT', taken);
});

it('refuses two fields that come from one', () => {
  const heir = { ...text, renamedFrom: 'title' };
  given(save('object', object('deal')))
    .when(save('object', object('deal', { fields: { amount: { type: 'number' }, a: heir, b: heir } })))
    .thenRefused('RESOURCE_CONFLICT', taken);
});
