import { sha256 } from '@metaledger/json';
import { page } from '../testing/bodies';
import { draft, given, publish, remove, save } from '../testing/given';

const home = (label) => page('home', { label });
const hashOf = (body) => sha256(JSON.stringify(body));

it('compares If-Match with the body that is replaced', () => {
  const matching = (label) => ({ ifMatch: [hashOf(home(label))] });
  const both = [save('page', home('one')), draft('page', home('two'), matching('one'))];
  given(...both)
    .when(draft('page', home('three'), matching('one')))
    .thenRefused('METADATA_CONFLICT');
  given(...both)
    .when(publish('page', 'home', matching('two')))
    .thenAppends('ItemPublished');
  given(...both)
    .when(remove('page', 'home', matching('two')))
    .thenRefused('METADATA_CONFLICT');
  given(...both)
    .when(save('page', home('three'), { createOnly: true }))
    .thenRefused('METADATA_CONFLICT');
});
