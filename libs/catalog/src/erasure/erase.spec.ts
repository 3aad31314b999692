import { Definition } from '@metaledger/model';
import { erase } from '../../../../apps/metaledger/src/cli/commands/erase';
import { page } from '../testing/bodies';
import { by, draft, given, north, save, types } from '../testing/given';

const ref = { type: 'page', name: 'home' };
const labelled = (label) => save('page', page('home', { label }));

/** The command brings along what the log holds of the item. */
const erase =
  (more = {}) =>
  ({ bodies }) => ({
    kind: 'erase',
    ref,
    copies: [...bodies]
      .filter(([key]) => key.startsWith('page/home@'))
      .map(([, { definition }], at) => ({ ref, seq: at + 1, version: at + 1, hash: definition?.hash, isOwn: true })),
    deployed: new Set(),
    ...more,
  });

it('takes every version that is out of use, and says what it keeps', () => {
  const scenario = given(labelled('One'), labelled('Two'), labelled('Three'));
  expect(scenario.world.decide(erase()).result).toMatchObject({ versions: [1, 2], kept: [{ version: 3 }] });
  scenario.when(erase()).thenAppends({ event: 'BodiesErased', versions: [1, 2] });
});

it('takes an equal body wherever it stands', () => {
  given(labelled('One'), labelled('Two'), labelled('One'), labelled('Last'))
    .when(erase({ versions: [1] }))
    .thenAppends({ versions: [1, 3], bodies: [{ seqs: [1, 3] }] });
});

it.each([
  ['is served', [labelled('One')]],
  ['is a draft too', [labelled('One'), labelled('Two'), draft('page', page('home', { label: 'One' }))]],
  ['a copy started from', [labelled('One'), save('page', page('home', { label: 'Own' }), north), labelled('Two')]],
])('refuses a version that %s', (_, steps) => {
  given(...steps)
    .when(erase({ versions: [1] }))
    .thenRefused('ITEM_IN_USE', { rule: 'body-in-use' });
});

it('appends nothing if all is in use, and needs an admin and a known version', () => {
  given(labelled('One')).when(erase()).thenAppends();
  given(labelled('One'))
    .when(by('lead', 'publisher', erase()))
    .thenRefused('FORBIDDEN');
  given(labelled('One'))
    .when(erase({ versions: [2] }))
    .thenRefused('VERSION_NOT_FOUND');
  given().when(erase()).thenRefused('RESOURCE_NOT_FOUND');
});

it('lets nobody bring an erased body back', () => {
  const definition = Definition.erased(types.require('page'), 'sha256:0', ref);
  given(labelled('One'))
    .when(() => ({ kind: 'rollback', ref, toVersion: 1, past: { ref, definition } }))
    .thenRefused('ERASED');
});
