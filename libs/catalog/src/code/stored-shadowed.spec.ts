import { standingFindings } from '../reads/diagnostics';
import { finish } from '../state/steps';
import { page } from '../testing/bodies';
import { code, discard, draft, given, remove, save } from '../testing/given';

const coded = code({ pages: [page('home', { label: 'code' })] });
const home = { type: 'page', name: 'home' };
const shadowed = [save('page', page('home', { label: 'stored' })), draft('page', page('home')), coded];

it('keeps a stored item that code hides, reports it, lets it be removed, and serves it when code leaves', () => {
  const { catalog } = given(...shadowed);
  expect(catalog.served(home)?.base.body.label).toBe('code');
  expect(finish(standingFindings(catalog))).toMatchObject([{ rule: 'stored-shadowed', severity: 'warning' }]);
  given(...shadowed)
    .when(remove('page', 'home'))
    .thenAppends('ItemDeleted');
  given(...shadowed)
    .when(discard('page', 'home'))
    .thenAppends('DraftDiscarded');
  expect(given(...shadowed, code({})).catalog.served(home)?.base.body.label).toBe('stored');
});
