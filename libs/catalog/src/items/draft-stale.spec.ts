import { page } from '../testing/bodies';
import { draft, given, publish, save } from '../testing/given';

const home = (label) => page('home', { label });

it('refuses a draft once the active body has changed, however often the draft is saved again', () => {
  const stale = [
    save('page', home('one')),
    draft('page', home('two')),
    save('page', home('hotfix')),
    draft('page', home('three')),
  ];
  given(...stale)
    .when(publish('page', 'home'))
    .thenRefused('METADATA_CONFLICT', { rule: 'draft-stale' });
  given(...stale)
    .when(publish('page', 'home', { force: true }))
    .thenAppends('ItemPublished');
});

it('measures a draft that renames an item against that item', () => {
  const drafted = [save('page', home('one')), draft('page', page('start', { renamedFrom: 'home' }))];
  given(...drafted, save('page', home('hotfix')))
    .when(publish('page', 'start'))
    .thenRefused('METADATA_CONFLICT', { rule: 'draft-stale' });
  given(...drafted)
    .when(publish('page', 'start'))
    .thenAppends({ renamedFrom: 'home' }, { renamedTo: 'start' }, 'IdentitiesAssigned');
  given(...drafted, draft('page', page('start')))
    .when(publish('page', 'start'))
    .thenAppends('ItemPublished');
});
