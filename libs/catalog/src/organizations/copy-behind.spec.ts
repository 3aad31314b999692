import { standingFindings } from '../reads/diagnostics';
import { finish } from '../state/steps';
import { page } from '../testing/bodies';
import { draft, given, north, publish, rebase, remove, save } from '../testing/given';

const home = (more, scope = {}) => save('page', page('home', more), scope);
const copied = [home({}), home({ label: 'North' }, north)];
const behind = [...copied, home({ description: 'New' })];
const rulesIn = (...steps) => finish(standingFindings(given(...steps).catalog, 'north')).map(({ rule }) => rule);

it('lists a copy from when its original changes until it is rebased', () => {
  expect(rulesIn(...copied)).toEqual([]);
  expect(rulesIn(...behind)).toEqual(['copy-behind']);
  expect(rulesIn(...behind, rebase('page', 'home', north))).toEqual([]);
});

it('keeps the base through edits and drafts of the copy', () => {
  expect(rulesIn(...behind, home({ label: 'Edited' }, north))).toEqual(['copy-behind']);
  const drafted = draft('page', page('home', { label: 'Edited' }), north);
  expect(rulesIn(...copied, drafted, home({ description: 'New' }), publish('page', 'home', north))).toEqual([
    'copy-behind',
  ]);
});

it('does not list a copy that is made anew, or whose original has gone back or gone', () => {
  expect(rulesIn(...behind, remove('page', 'home', north), home({ label: 'Again' }, north))).toEqual([]);
  expect(rulesIn(...behind, home({}))).toEqual([]);
  expect(rulesIn(...behind, remove('page', 'home'))).toEqual([]);
});
