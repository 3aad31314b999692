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

it('warns of one with no way back, or with a filter that cannot run', () => {
  trying({ function: 'count', field: 'id' }, {} as never).thenAdvises({ rule: 'summary-invalid', severity: 'warning' });
  trying({ function: 'count', field: 'id', filter: { pin: 'x' } }).thenAdvises({
    path: 'fields.total.summaryOperations.filter',
  });
});
