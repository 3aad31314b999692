import { externalDatasource, object, text } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const wide = (length, more = {}) =>
  object('wide', { fields: Object.fromEntries(Array.from({ length }, (_, n) => [`f${n}`, text])), ...more });

it('takes 1,500 stored fields on a managed datasource, and any number on an external one', () => {
  given()
    .when(save('object', wide(1500)))
    .thenAdvises();
  given()
    .when(save('object', wide(1501)))
    .thenRefused('INVALID_METADATA', { rule: 'too-many-fields' });
  given(save('datasource', externalDatasource('erp')))
    .when(save('object', wide(1501, { datasource: 'erp' })))
    .thenAdvises();
});
