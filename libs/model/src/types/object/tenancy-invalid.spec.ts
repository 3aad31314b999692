import { object } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

it.each([
  [{ enable: true }, 'tenancy.enable'],
  [{}, 'tenancy.enabled'],
  [{ enabled: 'true' }, 'tenancy.enabled'],
  [true, 'tenancy'],
  [{ enabled: true, tenantField: 'workspace_id' }, 'tenancy.tenantField'],
])('refuses the tenancy %j, even when forced', (tenancy, path) => {
  given()
    .when(save('object', object('deal', { tenancy }), { force: true }))
    .thenRefused('INVALID_METADATA', { rule: 'tenancy-invalid', path });
});

it('takes the name of the field that does divide records', () => {
  given()
    .when(save('object', object('deal', { tenancy: { enabled: true, tenantField: 'organization_id' } })))
    .thenAppends('ItemSaved');
});
