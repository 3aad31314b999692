import { externalDatasource, invoiceOn, object } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

it("refuses an object that names the service's own tables", () => {
  given(save('datasource', externalDatasource('erp')))
    .when(save('object', invoiceOn('erp', { external: { remoteSchema: 'metaledger' } })))
    .thenRefused('INVALID_METADATA', { rule: 'table-reserved' });
  given()
    .when(save('object', object('_metaledger_columns')))
    .thenRefused('INVALID_METADATA', { rule: 'table-reserved' });
});
