import { datasource, object } from '../testing/bodies';
import { draft, given, north, save } from '../testing/given';

it.each([
  ['datasource', { datasource: 'crm' }],
  ['datasource', { datasource: 'nowhere' }],
  ['external', { external: { remoteName: 'deals' } }],
])("refuses an organization's object that sets %s: %j", (path, more) => {
  for (const write of [save, draft])
    given(save('datasource', datasource('crm')))
      .when(write('object', object('visit', more), north))
      .thenRefused('INVALID_METADATA', { rule: 'own-object-misplaced', path });
});

it('accepts the default datasource by name', () => {
  given()
    .when(save('object', object('visit', { datasource: 'default' }), north))
    .thenAppends('ItemSaved');
});
