import { page } from '../testing/bodies';
import { draft, given, install, onPackage, remove, save } from '../testing/given';

const home = (label) => page('home', { label });
const inApp = { packageId: 'app' };
const owned = [install('app'), install('other'), save('page', home('one'), inApp)];

it('keeps an item in its package unless it is moved', () => {
  given(...owned)
    .when(save('page', home('two')))
    .thenAppends(inApp);
  given(...owned)
    .when(save('page', home('one'), { packageId: 'other' }))
    .thenRefused('RESOURCE_CONFLICT');
  given(...owned)
    .when(remove('page', 'home', { packageId: 'other' }))
    .thenRefused('RESOURCE_CONFLICT');
  given(...owned, draft('page', home('one'), { packageId: 'other', move: true }))
    .when(onPackage('publishDrafts', 'other'))
    .thenAppends({ packageId: 'other' });
});
