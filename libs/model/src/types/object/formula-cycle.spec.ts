import { dealWith, formula, lookup, object } from '../../../../catalog/src/testing/bodies';
import { apply, given, save } from '../../../../catalog/src/testing/given';

const cycle = { rule: 'formula-cycle' };

it('refuses formulas that need their own value, and blames only those', () => {
  given()
    .when(save('object', dealWith({ a: formula('record.b'), b: formula('record.a'), c: formula('record.a') })))
    .thenRefused(
      'INVALID_METADATA',
      { ...cycle, path: 'fields.a.expression' },
      { ...cycle, path: 'fields.b.expression' },
    );
});

it('follows lookups and summaries', () => {
  const line = (source) => object('line', { fields: { deal: lookup('deal'), share: formula(source) } });
  const total = { type: 'summary', summaryOperations: { object: 'line', field: 'share', function: 'sum' } };
  given(apply({ objects: [dealWith({ total }), line('record.deal.amount')] }))
    .when(save('object', line('1 / record.deal.total')))
    .thenRefused('INVALID_METADATA', cycle, cycle);
});

it('takes a chain of 100, and no longer one', () => {
  const chain = (length) =>
    dealWith(Object.fromEntries(Array.from({ length }, (_, n) => [`f${n}`, formula(n ? `record.f${n - 1}` : '1')])));
  given()
    .when(save('object', chain(100)))
    .thenAdvises();
  given()
    .when(save('object', chain(101)))
    .thenRefused('INVALID_METADATA', cycle);
});
