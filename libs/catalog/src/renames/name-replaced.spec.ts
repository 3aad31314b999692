import { history } from '../../../../bench/history';
import { dataset, object, text } from '../testing/bodies';
import { given, rename, rollback, save } from '../testing/given';

const history = [
  save('object', object('deal')),
  rename('object', 'deal', 'value', { field: 'amount' }),
  save('object', { name: 'deal', fields: { title: text, value: { type: 'number' }, amount: { type: 'number' } } }),
];
const back = (world) => {
  const command = rollback('object', 'deal', 1)(world);
  return {
    ...command,
    past: { ...command.past, renames: [{ ...command.ref, part: 'field', from: 'value', to: 'amount' }] },
  };
};

it('warns when a rollback gives a name back, and removes the field that has it now', () => {
  given(...history)
    .when(back)
    .thenAdvises({ rule: 'destructive-change', path: 'fields.amount' });
});

it('refuses that while another item uses the field that would be removed', () => {
  given(...history, save('dataset', dataset('deals', 'deal')))
    .when(back)
    .thenRefused('ITEM_IN_USE', { rule: 'name-replaced' });
});
