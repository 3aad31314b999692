import { dataset, datasource, dealWith, lookup, object } from '../../../../catalog/src/testing/bodies';
import { apply, given, save } from '../../../../catalog/src/testing/given';

it('refuses to move an object that a dataset joins to another datasource', () => {
  const metrics = dataset('metrics', 'deal', { include: ['account'] });
  given(
    apply({
      datasources: [datasource('crm')],
      objects: [object('account'), dealWith({ account: lookup('account') })],
      datasets: [metrics],
    }),
  )
    .when(save('object', object('account', { datasource: 'crm' })))
    .thenRefused('INVALID_METADATA', { rule: 'dataset-crosses-datasources', path: 'include.0' });
});
