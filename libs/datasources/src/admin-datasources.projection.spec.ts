import { projectionOf } from '@metaledger/ledger';
import { datasource, invoiceOn } from '../../catalog/src/testing/bodies';
import { code, given, install, onPackage, save } from '../../catalog/src/testing/given';
import { AdminDatasourcesProjection } from './admin-datasources.projection';

function rowsAfter(...steps) {
  const admin = projectionOf(AdminDatasourcesProjection, given(...steps).catalog);
  return admin.list().map((served) => admin.rowOf(served));
}

it('lists code and stored datasources by name, with the objects that are bound to each', () => {
  expect(rowsAfter(save('datasource', datasource('crm')), save('object', invoiceOn('crm')))).toMatchObject([
    { name: 'crm', origin: 'runtime', boundObjects: 1 },
    { name: 'default', origin: 'code', boundObjects: 0 },
  ]);
});

it('shows the code definition of a name that is stored too, and says so', () => {
  const [row] = rowsAfter(
    save('datasource', datasource('crm', { label: 'stored' })),
    code({ datasources: [datasource('crm', { label: 'code' })] }),
  );
  expect(row).toMatchObject({ label: 'code', origin: 'code', conflictsWithCode: true });
});

it("leaves out a disabled package's datasources", () => {
  const steps = [install('app'), save('datasource', datasource('crm'), { packageId: 'app' })];
  expect(rowsAfter(...steps, onPackage('disablePackage', 'app'))).toMatchObject([{ name: 'default' }]);
});
