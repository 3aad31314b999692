import { datasource, invoiceOn, object } from '../../../../catalog/src/testing/bodies';
import {
  apply,
  code,
  draft,
  given,
  install,
  onPackage,
  publish,
  remove,
  rollback,
  save,
  viaAdminRoute,
} from '../../../../catalog/src/testing/given';

describe('an unknown datasource', () => {
  it.each([save, draft])('is refused with the nearest name, even with force', (write) => {
    given(save('datasource', datasource('warehouse')))
      .when(write('object', invoiceOn('warehose'), { force: true }))
      .thenRefused('INVALID_METADATA', {
        rule: 'datasource-unknown',
        path: 'datasource',
        message: expect.stringMatching(/invoice.*warehose/),
        hint: expect.stringContaining('"warehouse"'),
      });
  });

  it.each([undefined, '', 'default', 'coded', 'stored'])('is not what %p names', (name) => {
    given(code({ datasources: [datasource('coded')] }), save('datasource', datasource('stored')))
      .when(save('object', invoiceOn(name)))
      .thenAppends('ItemSaved');
  });

  it('may be a draft for a draft, but for nothing that goes live', () => {
    const drafted = () => given(draft('datasource', datasource('warehouse')), draft('object', invoiceOn('warehouse')));
    drafted().when(publish('object', 'invoice')).thenRefused('INVALID_METADATA', { rule: 'datasource-unknown' });
    drafted()
      .when(save('object', invoiceOn('warehouse')))
      .thenRefused('INVALID_METADATA', { rule: 'datasource-unknown' });
  });

  it('blocks nothing while an object keeps the binding that it had, and no other', () => {
    const orphaned = () =>
      given(code({ datasources: [datasource('legacy')] }), save('object', invoiceOn('legacy')), code({}));
    orphaned()
      .when(save('object', invoiceOn('legacy', { label: 'edited' })))
      .thenAppends('ItemSaved');
    orphaned()
      .when(draft('object', invoiceOn('legacy', { label: 'edited' })))
      .thenAppends('DraftSaved');
    orphaned()
      .when(save('object', invoiceOn('other')))
      .thenRefused('INVALID_METADATA');
    orphaned()
      .when(save('object', object('receipt', { datasource: 'legacy' })))
      .thenRefused('INVALID_METADATA');
  });

  it("is not excused by a draft's own old finding", () => {
    given(code({ datasources: [datasource('legacy')] }), draft('object', invoiceOn('legacy')), code({}))
      .when(publish('object', 'invoice'))
      .thenRefused('INVALID_METADATA');
  });
});

describe('One gate: every command that could leave an object with no datasource is refused', () => {
  const warehouse = save('datasource', datasource('warehouse'), { packageId: 'app' });
  const gone = remove('datasource', 'warehouse');
  const wasBound = [install('app'), warehouse, save('object', invoiceOn('warehouse'), { packageId: 'app' })];
  const drafted = [install('app'), warehouse, draft('object', invoiceOn('warehouse'), { packageId: 'app' }), gone];
  const oldInvoice = (world) => ({
    ref: { type: 'object', name: 'invoice' },
    definition: world.bodies.get('object/invoice@1').definition,
    packageId: 'app',
    version: 2,
  });
  const unbound = [...wasBound, save('object', invoiceOn('default')), gone];

  it.each([
    ['save', [], save('object', invoiceOn('warehouse'))],
    ['apply', [], apply({ objects: [invoiceOn('warehouse')] })],
    ['publish', drafted, publish('object', 'invoice', { force: true })],
    ['publishDrafts', drafted, onPackage('publishDrafts', 'app')],
    ['rollback', unbound, rollback('object', 'invoice', 1)],
    ['revert', unbound, (world) => ({ kind: 'revert', items: [oldInvoice(world)] })],
    [
      'rollbackPackage',
      unbound,
      (world) => ({ kind: 'rollbackPackage', packageId: 'app', items: [oldInvoice(world)] }),
    ],
  ])('%s', (_, before, step) => {
    given(...before)
      .when(step)
      .thenRefused('INVALID_METADATA', { rule: 'datasource-unknown' });
  });

  it.each([
    ['delete', gone],
    ['deleteDatasource', viaAdminRoute('deleteDatasource', 'warehouse')],
    ['deletePackage', onPackage('deletePackage', 'app')],
    ['apply with prune', apply({}, { packageId: 'app', prune: true, force: true })],
    ['revert', () => ({ kind: 'revert', items: [{ ref: { type: 'datasource', name: 'warehouse' }, version: 1 }] })],
  ])('%s', (_, step) => {
    given(install('app'), warehouse, save('object', invoiceOn('warehouse')))
      .when(step)
      .thenRefused('ITEM_IN_USE', { item: { type: 'object', name: 'invoice' } });
  });
});
