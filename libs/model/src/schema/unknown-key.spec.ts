import { object } from '../../../catalog/src/testing/bodies';
import { given, save } from '../../../catalog/src/testing/given';

const withField = (field) => object('deal', { fields: { f: field } });

describe('an unknown key', () => {
  it.each([
    [{ name: 'deal', Fields: {} }, 'Fields'],
    [object('deal', { data_source: 'crm' }), 'data_source'],
    [object('deal', { datasouce: 'crm' }), 'datasouce'],
    [withField({ type: 'text', requried: true }), 'fields.f.requried'],
  ])('is an error, and the only one, when it nearly spells an absent key (%#)', (body, path) => {
    given().when(save('object', body)).thenRefused('INVALID_METADATA', { rule: 'key-misspelt', path });
  });

  it('is otherwise kept with a warning, and in silence if it starts with x-', () => {
    given()
      .when(save('object', object('deal', { datasource: '', datasouce: 'x', ikon: 'x', 'x-team': 'a' })))
      .thenAdvises({ rule: 'key-unknown', path: 'datasouce' }, { path: 'ikon' });
  });
});
