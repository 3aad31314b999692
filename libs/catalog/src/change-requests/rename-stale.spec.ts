import { object } from '../testing/bodies';
import { given, inChange, mergeChange, openChange, remove, rename, save } from '../testing/given';

const renaming = [save('object', object('deal')), openChange, inChange(rename('object', 'deal', 'sale'))];

it('refuses to merge a rename of what has been deleted since', () => {
  given(...renaming, remove('object', 'deal'))
    .when(mergeChange)
    .thenRefused('METADATA_CONFLICT', { rule: 'rename-stale' });
});

it('refuses to rename another item that has taken the name', () => {
  given(...renaming, rename('object', 'deal', 'lead'), save('object', object('deal')))
    .when(mergeChange)
    .thenRefused('METADATA_CONFLICT', { rule: 'rename-stale' });
});
