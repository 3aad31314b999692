import { resolve } from 'node:path';
import { page } from '../testing/bodies';
import { given, inChange, mergeChange, onChange, openChange, save } from '../testing/given';

const labelled = (label) => save('page', page('home', { label }));
const clashing = [labelled('Base'), openChange, inChange(labelled('Ours')), labelled('Theirs')];
const resolve = (take, more = {}) =>
  onChange('resolveConflict', { ref: { type: 'page', name: 'home' }, path: 'label', take, ...more });

it('refuses a merge while both sides have edited one value, even with force', () => {
  given(...clashing)
    .when(onChange('mergeChange', { force: true }))
    .thenRefused('METADATA_CONFLICT', { rule: 'merge-conflict', path: 'label' });
});

it('merges the value that was taken', () => {
  given(...clashing, resolve('change'))
    .when(mergeChange)
    .thenAppends('ChangeMerged', 'ItemSaved');
  given(...clashing, resolve('live'))
    .when(mergeChange)
    .thenAppends('ChangeMerged');
});

it('holds a resolution only for the live value that it was made against', () => {
  given(...clashing)
    .when(resolve('change', { seen: 'Base' }))
    .thenRefused('METADATA_CONFLICT');
  given(...clashing, resolve('change'), labelled('Newer'))
    .when(mergeChange)
    .thenRefused('METADATA_CONFLICT', { rule: 'merge-conflict' });
});
