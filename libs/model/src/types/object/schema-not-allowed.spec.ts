import { externalDatasource, invoiceOn } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const erp = (...allowedSchemas) => save('datasource', externalDatasource('erp', { external: { allowedSchemas } }));
const inHr = save('object', invoiceOn('erp', { external: { remoteSchema: 'hr' } }));

it('warns of a schema that is not allowed, from both sides', () => {
  given(erp('sales')).when(inHr).thenAdvises({ rule: 'schema-not-allowed' });
  given(erp('hr'), inHr).when(erp('sales')).thenAdvises({ rule: 'schema-not-allowed' });
});

it('takes an empty list to allow every schema', () => {
  given(erp()).when(inHr).thenAdvises();
});
