import { page } from '../testing/bodies';
import { draft, given, save } from '../testing/given';

const home = (label) => page('home', { label });

it('refuses a revert after a later commit, but not after a draft', () => {
  const first = () => ({ kind: 'revert', items: [{ ref: { type: 'page', name: 'home' }, version: 1 }] });
  given(save('page', home('one')), save('page', home('two')))
    .when(first)
    .thenRefused('METADATA_CONFLICT');
  given(save('page', home('one')), draft('page', home('two')))
    .when(first)
    .thenAppends('ItemDeleted');
});
