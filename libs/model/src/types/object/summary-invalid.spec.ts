import { dealWith, lookup, object, text } from '../../../../catalog/src/testing/bodies';
import { apply, given } from '../../../../catalog/src/testing/given';

const trying = (operations, fields = { deal: lookup('deal') }) =>
  given().when(
    apply({
      objects: [
        object('line', { fields: { title: text, pin: { type: 'secret' }, ...fields } }),
        dealWith({ total: { type: 'summary', summaryOperations: { object: 'line', ...operations } } }),
      ],
    }),
  );

it('refuses a sum of text, and any reading of a secret', () => {
  trying({ function: 'sum', field: 'title' }).thenRefused('INVALID_METADATA', { rule: 'summary-invalid' });
  trying({ function: 'max', field: 'pin' }).thenRefused('INVALID_METADATA', { rule: 'summary-invalid' });
  trying({ function: 'max', field: 'title' }).thenAdvises();
});

it('warns of one with no way back', () => {
  trying({ function: 'count', field: 'id' }, {} as never).thenAdvises({ rule: 'summary-invalid', severity: 'warning' });
});

it.each([
  [{ pin: 'x' }, 'concealed'],
  [{ title: { $near: 'x' } }, 'not a filter operator'],
  [{ title: 5 }, 'must be a string'],
  [{ created_at: { $lt: '{todya}' } }, 'Did you mean "today"'],
  [{ 'deal.amount': { $gt: '{today}' } }, 'must be a number'],
])('refuses the filter %j, which cannot run', (filter, reason) => {
  trying({ function: 'count', field: 'id', filter }).thenRefused('INVALID_METADATA', {
    path: 'fields.total.summaryOperations.filter',
    message: expect.stringContaining(reason),
  });
});

it('takes a filter with a path, a placeholder or a literal', () => {
  const filter = { 'deal.amount': { $gt: 5 }, created_at: { $lt: '{today}' }, title: { $literal: '{todya}' } };
  trying({ function: 'count', field: 'id', filter }).thenAdvises();
});
