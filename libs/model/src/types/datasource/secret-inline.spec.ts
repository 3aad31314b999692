import { datasource } from '../../../../catalog/src/testing/bodies';
import { draft, given, rollback, save, viaAdminRoute } from '../../../../catalog/src/testing/given';

describe('a credential in a stored datasource', () => {
  it.each([
    [{ config: { password: 'marker' } }, 'config.password'],
    [{ config: { PWD: 1234 } }, 'config.PWD'],
    [{ config: { hosts: [{ auth: { API_KEY: 'marker' } }] } }, 'config.hosts.0.auth.API_KEY'],
    [{ config: { clientSecret: { value: 'marker' } } }, 'config.clientSecret'],
    [{ config: { url: 'db://app:marker@host/x' } }, 'config.url'],
    [{ config: { url: 'db://app:ma/r@ker@host/x' } }, 'config.url'],
    [{ config: { url: 'db://host/x?user=app&password=marker' } }, 'config.url'],
    [{ config: { dsn: 'Server=host;Pwd=marker;' } }, 'config.dsn'],
    [{ ssl: { key: 'marker' } }, 'ssl.key'],
    [{ config: { url: 'db://app:a marker@host/x' } }, 'config.url'],
    [{ config: { url: 'db://app:12/marker@host/x' } }, 'config.url'],
    [{ config: { url: 'db://host/x?pass=marker' } }, 'config.url'],
    [{ config: { dsn: 'app:marker@tcp(host)/x' } }, 'config.dsn'],
    [{ config: { dbPwd: 'marker' } }, 'config.dbPwd'],
    [{ description: 'Use db://app:marker@host/x here' }, 'description'],
  ])('is refused in %j, and not repeated', (keys, path) => {
    for (const write of [save, draft]) {
      const refusal = given()
        .when(write('datasource', datasource('crm', keys)))
        .thenRefused('INVALID_METADATA', { rule: 'secret-inline', path });
      expect(JSON.stringify([refusal.message, refusal.issues])).not.toContain('marker');
    }
  });

  it('is not seen in a reference, a user name or a port', () => {
    const body = datasource('crm', {
      driver: 'pg',
      config: { url: 'postgres://app@host:5432/x?application_name=a@b' },
      external: { credentialsRef: 'env:CRM' },
      description: 'See http://wiki:8080/crm, or write to ops@example.com',
    });
    given().when(save('datasource', body)).thenAdvises();
  });

  it('stays the current one through a rollback and a patch', () => {
    const [first, second] = ['1', '2'].map((digit) => `sealed:${digit.repeat(36)}`);
    const rotated = () =>
      given(
        viaAdminRoute('createDatasource', 'crm', datasource('crm'), { credentialsRef: first }),
        viaAdminRoute('patchDatasource', 'crm', { label: 'new' }, { credentialsRef: second }),
      );
    for (const step of [
      rollback('datasource', 'crm', 1),
      viaAdminRoute('patchDatasource', 'crm', { label: null, external: {} }),
    ]) {
      const catalog = rotated().when(step).thenAppends({ version: 3 });
      expect(catalog.served({ type: 'datasource', name: 'crm' })?.base.body).toEqual(
        datasource('crm', { external: { credentialsRef: second } }),
      );
    }
  });
});
