import { readItem } from '@metaledger/model';
import { page } from '../testing/bodies';
import { types } from '../testing/given';
import { overwritesDirectEdit } from './overwrites-direct-edit';

const body = (more) => readItem(types.require('page'), 'home', page('home', more));
const findingsFor = (file) =>
  overwritesDirectEdit(
    { ref: { type: 'page', name: 'home' }, definition: body(file) },
    body({}),
    body({ icon: 'hot' }),
    { actor: 'lead', seq: 7 },
  );

it('warns if a file lacks what was edited since the last apply, and not if it has that too', () => {
  expect(findingsFor({ label: 'Next' })).toMatchObject([
    { rule: 'overwrites-direct-edit', message: expect.stringContaining('seq 7') },
  ]);
  expect(findingsFor({ label: 'Next', icon: 'hot' })).toEqual([]);
});
