import { datasource, externalDatasource, invoiceOn } from '../../../../catalog/src/testing/bodies';
import { draft, given, save, viaAdminRoute } from '../../../../catalog/src/testing/given';

describe('an external binding', () => {
  const bound = [save('datasource', externalDatasource('erp')), save('object', invoiceOn('erp', { external: {} }))];
  const fromTheDatasource = {
    rule: 'external-on-managed',
    item: { type: 'object', name: 'invoice' },
    path: 'schemaMode',
  };

  it.each([save, draft])('is refused on a managed datasource', (write) => {
    given()
      .when(write('object', invoiceOn(undefined, { external: {} })))
      .thenRefused('INVALID_METADATA', { rule: 'external-on-managed', path: 'external' });
  });

  it('keeps its datasource from becoming managed', () => {
    given(...bound)
      .when(save('datasource', datasource('erp')))
      .thenRefused('INVALID_METADATA', fromTheDatasource);
    given(...bound)
      .when(viaAdminRoute('patchDatasource', 'erp', { schemaMode: null }))
      .thenRefused('INVALID_METADATA', fromTheDatasource);
    given(...bound)
      .when(draft('datasource', datasource('erp')))
      .thenAdvises(fromTheDatasource);
  });

  it("is judged, in a draft, against the datasource's draft too", () => {
    const external = draft('object', invoiceOn('erp', { external: {} }));
    given(save('datasource', datasource('erp')), draft('datasource', externalDatasource('erp')))
      .when(external)
      .thenAppends('DraftSaved');
    given(draft('datasource', datasource('erp')))
      .when(external)
      .thenRefused('INVALID_METADATA', { rule: 'external-on-managed' });
  });
});
