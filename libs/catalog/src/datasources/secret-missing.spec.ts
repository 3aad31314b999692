import { datasource } from '../testing/bodies';
import { given, save } from '../testing/given';

const sealed = (more = {}) => datasource('crm', { external: { credentialsRef: `sealed:${'0'.repeat(36)}` }, ...more });
const notHeld = { holdsSecret: () => false };

it('refuses a reference to a secret that the log does not hold', () => {
  given()
    .when(save('datasource', sealed(), notHeld))
    .thenRefused('INVALID_METADATA', { rule: 'secret-missing' });
});

it('lets a datasource be edited whose secret was missing already', () => {
  given(save('datasource', sealed()))
    .when(save('datasource', sealed({ label: 'CRM' }), notHeld))
    .thenAppends('ItemSaved');
});
