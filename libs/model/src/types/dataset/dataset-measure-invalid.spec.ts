import { dataset, dealWith, formula, object, text } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const invalid = { rule: 'dataset-measure-invalid' };
const summing = (field) =>
  save('dataset', dataset('metrics', 'deal', { measures: [{ name: 'total', aggregate: 'sum', field }] }));

it('refuses a sum of what is no number, from both sides', () => {
  const { when } = given(
    save('object', dealWith({ label: formula('record.title'), twice: formula('record.amount * 2') })),
    summing('amount'),
  );
  when(summing('title')).thenRefused('INVALID_METADATA', invalid);
  when(summing('label')).thenRefused('INVALID_METADATA', invalid);
  when(summing('twice')).thenAdvises();
  when(save('object', dealWith({ amount: text }), { force: true })).thenRefused('INVALID_METADATA', invalid);
});

it('refuses derived measures in a circle', () => {
  const derived = (name, of) => ({ name, derived: { op: 'sum', of } });
  given(save('object', object('deal')))
    .when(save('dataset', dataset('metrics', 'deal', { measures: [derived('a', ['b']), derived('b', ['a'])] })))
    .thenRefused('INVALID_METADATA', invalid, invalid);
});
