import { externalDatasource } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const crm = (credentialsRef?) => save('datasource', externalDatasource('crm', { external: { credentialsRef } }));
const sealed = crm(`sealed:${'1'.repeat(36)}`);

it('warns when a sealed secret is dropped, but not when it is replaced', () => {
  given(sealed).when(crm()).thenAdvises({ rule: 'secret-detached' });
  given(sealed).when(crm('env:CRM')).thenAdvises();
});
