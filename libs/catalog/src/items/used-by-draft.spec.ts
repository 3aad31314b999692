import { dataset, object } from '../testing/bodies';
import { draft, given, remove, rename, save } from '../testing/given';

const withDraft = () =>
  given(save('object', object('deal')), save('object', object('other')), draft('dataset', dataset('sums', 'deal')));

it('warns that a draft uses what is deleted', () => {
  withDraft()
    .when(remove('object', 'deal'))
    .thenAdvises({ rule: 'used-by-draft', item: { name: 'sums' }, path: 'object' });
});

it('says nothing of another item, or of a rename, which the draft follows', () => {
  withDraft().when(remove('object', 'other')).thenAdvises();
  withDraft()
    .when(rename('object', 'deal', 'sale'))
    .thenAdvises();
});
