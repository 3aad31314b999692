import { manifest, page } from '../testing/bodies';
import { code, given, install, onPackage, remove, save } from '../testing/given';

const home = (label) => page('home', { label });
const inApp = { packageId: 'app' };
const owned = [install('app'), install('other'), save('page', home('one'), inApp)];

it('refuses a write into a package that is disabled or comes from code, but not a delete', () => {
  const disabled = [...owned, onPackage('disablePackage', 'app')];
  given(...disabled)
    .when(save('page', home('two')))
    .thenRefused('WRITABLE_PACKAGE_REQUIRED');
  given(...disabled)
    .when(remove('page', 'home'))
    .thenAppends('ItemDeleted');
  given(code({ manifest: manifest('app') }))
    .when(save('page', home('one'), inApp))
    .thenRefused('WRITABLE_PACKAGE_REQUIRED');
});
