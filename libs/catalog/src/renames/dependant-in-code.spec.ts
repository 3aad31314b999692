import { dataset, object, text } from '../testing/bodies';
import { code, given, rename, save } from '../testing/given';

const coded = [save('object', object('deal')), code({ datasets: [dataset('deals', 'deal')] })];

it('refuses to rename what code uses, and names the file', () => {
  for (const step of [rename('object', 'deal', 'sale'), rename('object', 'deal', 'value', { field: 'amount' })])
    given(...coded)
      .when(step)
      .thenRefused('ITEM_IN_USE', { rule: 'dependant-in-code', message: expect.stringContaining('app/deals.json') });
});

it('renames a field that code does not use', () => {
  given(...coded, save('object', object('deal', { fields: { ...object('deal').fields, note: text } })))
    .when(rename('object', 'deal', 'remark', { field: 'note' }))
    .thenAppends('ItemSaved', 'IdentitiesAssigned');
});

it('refuses to rename what code defines, and the key of a managed table', () => {
  given(...coded)
    .when(rename('dataset', 'deals', 'sum', { measure: 'total' }))
    .thenRefused('NOT_OVERRIDABLE', { hint: expect.stringContaining('renamedFrom') });
  given(save('object', object('deal', { fields: { id: text } })))
    .when(rename('object', 'deal', 'key', { field: 'id' }))
    .thenRefused('NOT_OVERRIDABLE');
});
