import { datasource, invoiceOn, lookup } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

it('warns that records stay behind when their object moves to another datasource', () => {
  given(save('datasource', datasource('erp')), save('object', invoiceOn('default')))
    .when(save('object', invoiceOn('erp')))
    .thenAdvises({ rule: 'values-hidden', path: 'datasource' });
});

it('warns that a field starts empty when it becomes a list', () => {
  const deal = (multiple) => save('object', { name: 'deal', fields: { next: { ...lookup('deal'), multiple } } });
  given(deal(false)).when(deal(true)).thenAdvises({ rule: 'values-hidden', path: 'fields.next.multiple' });
});

it('warns when a managed datasource is given another file', () => {
  given(save('datasource', datasource('shop', { driver: 'sqlite' })))
    .when(save('datasource', datasource('shop', { driver: 'sqlite', config: { filename: 'shop.db' } })))
    .thenAdvises({ rule: 'values-hidden', path: 'config.filename' });
});
