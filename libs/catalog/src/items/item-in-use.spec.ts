import { dataset, object } from '../testing/bodies';
import { apply, given, remove } from '../testing/given';

const used = apply({ objects: [object('deal')], datasets: [dataset('metrics', 'deal')] });

it('refuses to delete an item that another needs, and names that one', () => {
  given(used)
    .when(remove('object', 'deal'))
    .thenRefused('ITEM_IN_USE', { item: { type: 'dataset', name: 'metrics' } });
  given(used, remove('dataset', 'metrics')).when(remove('object', 'deal')).thenAppends('ItemDeleted');
});
