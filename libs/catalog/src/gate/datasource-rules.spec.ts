import { datasource, externalDatasource, object, page } from '../testing/bodies';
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
} from '../testing/given';

const on = (name, more = {}) => object('invoice', { datasource: name, ...more });

describe('an unknown datasource', () => {
  it.each([save, draft])('is refused with the nearest name, even with force', (write) => {
    given(save('datasource', datasource('warehouse')))
      .when(write('object', on('warehose'), { force: true }))
      .thenRefused('INVALID_METADATA', {
        rule: 'datasource-unknown',
        path: 'datasource',
        message: expect.stringMatching(/invoice.*warehose/),
        hint: expect.stringContaining('"warehouse"'),
      });
  });

  it.each([undefined, '', 'default', 'coded', 'stored'])('is not what %p names', (name) => {
    given(code({ datasources: [datasource('coded')] }), save('datasource', datasource('stored')))
      .when(save('object', on(name)))
      .thenAppends('ItemSaved');
  });

  it('may be a draft for a draft, but for nothing that goes live', () => {
    const drafted = () => given(draft('datasource', datasource('warehouse')), draft('object', on('warehouse')));
    drafted().when(publish('object', 'invoice')).thenRefused('INVALID_METADATA', { rule: 'datasource-unknown' });
    drafted()
      .when(save('object', on('warehouse')))
      .thenRefused('INVALID_METADATA', { rule: 'datasource-unknown' });
  });

  it('blocks nothing while an object keeps the binding that it had, and no other', () => {
    const orphaned = () => given(code({ datasources: [datasource('legacy')] }), save('object', on('legacy')), code({}));
    orphaned()
      .when(save('object', on('legacy', { label: 'edited' })))
      .thenAppends('ItemSaved');
    orphaned()
      .when(draft('object', on('legacy', { label: 'edited' })))
      .thenAppends('DraftSaved');
    orphaned()
      .when(save('object', on('other')))
      .thenRefused('INVALID_METADATA');
    orphaned()
      .when(save('object', object('receipt', { datasource: 'legacy' })))
      .thenRefused('INVALID_METADATA');
  });

  it("is not excused by a draft's own old fault", () => {
    given(code({ datasources: [datasource('legacy')] }), draft('object', on('legacy')), code({}))
      .when(publish('object', 'invoice'))
      .thenRefused('INVALID_METADATA');
  });
});

describe('an external binding', () => {
  const bound = [save('datasource', externalDatasource('erp')), save('object', on('erp', { external: {} }))];
  const fromTheDatasource = {
    rule: 'external-on-managed',
    item: { type: 'object', name: 'invoice' },
    path: 'schemaMode',
  };

  it.each([save, draft])('is refused on a managed datasource', (write) => {
    given()
      .when(write('object', on(undefined, { external: {} })))
      .thenRefused('INVALID_METADATA', { rule: 'external-on-managed', path: 'external' });
  });

  it('keeps its datasource from becoming managed', () => {
    given(...bound)
      .when(save('datasource', datasource('erp')))
      .thenRefused('INVALID_METADATA', fromTheDatasource);
    given(...bound)
      .when(viaAdminRoute('patchDatasource', 'erp', { schemaMode: null }))
      .thenRefused('INVALID_METADATA', fromTheDatasource);
    given(...bound)
      .when(draft('datasource', datasource('erp')))
      .thenAdvises(fromTheDatasource);
  });

  it("is judged, in a draft, against the datasource's draft too", () => {
    const external = draft('object', on('erp', { external: {} }));
    given(save('datasource', datasource('erp')), draft('datasource', externalDatasource('erp')))
      .when(external)
      .thenAppends('DraftSaved');
    given(draft('datasource', datasource('erp')))
      .when(external)
      .thenRefused('INVALID_METADATA', { rule: 'external-on-managed' });
  });

  it("cannot name the service's own tables", () => {
    given(bound[0])
      .when(save('object', on('erp', { external: { remoteSchema: 'metaledger' } })))
      .thenRefused('INVALID_METADATA', { rule: 'table-reserved' });
    given()
      .when(save('object', object('_metaledger_columns')))
      .thenRefused('INVALID_METADATA', { rule: 'table-reserved' });
  });
});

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

  it('is only a warning in another type', () => {
    given()
      .when(save('page', page('home', { 'x-hook': { token: 'marker' } })))
      .thenAdvises({ rule: 'secret-suspected', severity: 'warning', path: 'x-hook.token' });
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

describe("a stored SQLite datasource's file", () => {
  const withFile = (filename) =>
    draft('datasource', datasource('crm', { driver: 'better-sqlite3', config: { filename } }));

  it.each(['../log.db', '/etc/x.db', 'a/../../x.db', '/data/datasources-2/x.db', 'file:/x.db', ''])(
    'may not be %p',
    (filename) => {
      given()
        .when(withFile(filename))
        .thenRefused('INVALID_METADATA', { rule: 'datasource-path-outside', path: 'config.filename' });
    },
  );

  it.each([':memory:', 'a/b.db', '..hidden.db', '/data/datasources/x.db'])('may be %p', (filename) => {
    given().when(withFile(filename)).thenAppends('DraftSaved');
  });
});

it('warns of a schema that is not allowed, of records that are left behind, and of a secret that is dropped', () => {
  const erp = save(
    'datasource',
    externalDatasource('erp', { external: { allowedSchemas: ['sales'], credentialsRef: `sealed:${'1'.repeat(36)}` } }),
  );
  given(erp)
    .when(save('object', on('erp', { external: { remoteSchema: 'hr' } })))
    .thenAdvises({ rule: 'schema-not-allowed' });
  given(erp, save('object', on('default')))
    .when(save('object', on('erp')))
    .thenAdvises({ rule: 'values-hidden' });
  given(erp)
    .when(save('datasource', externalDatasource('erp')))
    .thenAdvises({ rule: 'secret-detached' });
});

it('warns of a driver that cannot connect here', () => {
  given()
    .when(save('datasource', datasource('crm', { driver: 'mysql', config: { database: 'x' } })))
    .thenAdvises({ rule: 'driver-unavailable' });
});

describe('One gate: every command that could leave an object with no datasource is refused', () => {
  const warehouse = save('datasource', datasource('warehouse'), { packageId: 'app' });
  const gone = remove('datasource', 'warehouse');
  const wasBound = [install('app'), warehouse, save('object', on('warehouse'), { packageId: 'app' })];
  const drafted = [install('app'), warehouse, draft('object', on('warehouse'), { packageId: 'app' }), gone];
  const oldInvoice = (world) => ({
    ref: { type: 'object', name: 'invoice' },
    definition: world.bodies.get('object/invoice@1'),
    packageId: 'app',
    version: 2,
  });
  const unbound = [...wasBound, save('object', on('default')), gone];

  it.each([
    ['save', [], save('object', on('warehouse'))],
    ['apply', [], apply({ objects: [on('warehouse')] })],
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
    given(install('app'), warehouse, save('object', on('warehouse')))
      .when(step)
      .thenRefused('ITEM_IN_USE', { item: { type: 'object', name: 'invoice' } });
  });
});
