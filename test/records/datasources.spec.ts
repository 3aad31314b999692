import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { datasource, externalDatasource, object } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { newDatabase, POSTGRES_PASSWORD, query, sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { FaultyProxy } from '../support/proxy';
import { eventually } from '../support/server';

const sandbox = useNodes();
const data = (reply) => ok(reply).data;
const statusOf = async (api, name) => data(await api.get(`/datasources/${name}`)).datasource;
const withoutPassword = (url) => url.replace(`:${POSTGRES_PASSWORD}`, '');
const onDisk = (folder, text) =>
  readdirSync(folder, { withFileTypes: true }).some(
    (entry) => entry.isFile() && readFileSync(join(folder, entry.name)).includes(text),
  );

const EXTERNALS = [
  {
    driver: 'sqlite',
    available: true,
    async prepare() {
      const filename = join(sandbox.folder(), 'erp.db');
      return { config: { filename }, execute: (sql) => new Database(filename).exec(sql).close() };
    },
  },
  {
    driver: 'postgres',
    available: sharedPostgres,
    async prepare() {
      const url = await newDatabase();
      return { config: { url }, execute: (sql) => query(url, sql) };
    },
  },
];

for (const { driver, available, prepare } of EXTERNALS) {
  describeIf(available)(`an external table on ${driver}`, () => {
    it('is never damaged by a write: keys, twins and values that are only sent back', async () => {
      const { config, execute } = await prepare();
      const [binary, bytes, time] =
        driver === 'sqlite' ? ['blob', "x'01ff'", 'datetime'] : ['bytea', "'\\x01ff'", 'timestamp'];
      await execute(`create table coded (code text primary key, raw ${binary}, big bigint, qty integer, twice integer generated always as (qty * 2) stored, at ${time});
        insert into coded (code, raw, big, qty, at) values ('A', ${bytes}, 9007199254740993, 1, '2026-03-01 10:00:00');
        create table twins (id integer, v text); insert into twins values (1, 'a'), (1, 'b')`);
      const api = await sandbox.start({
        definitions: { datasources: [externalDatasource('erp', { driver, config, external: { allowWrites: true } })] },
      });
      for (const table of ['coded', 'twins'])
        ok(await api.post(`/datasources/erp/external/tables/${table}/import`, { writable: true }));

      const { record } = ok(await api.get('/data/coded/A'));
      expect(record).toMatchObject({ raw: 'Af8=', big: '9007199254740993', at: '2026-03-01T10:00:00.000Z' });
      expect(ok(await api.patch('/data/coded/A', { ...record, qty: 2 })).record).toEqual({
        ...record,
        qty: 2,
        twice: 4,
      });
      expect(ok(await api.post('/data/coded', { code: 'B', raw: 'AAE=' })).record).toMatchObject({
        id: 'B',
        raw: 'AAE=',
      });
      expect((await api.post('/data/coded', { code: 'B' })).body).toMatchObject({
        code: 'UNIQUE_VIOLATION',
        fields: [{ field: 'code' }],
      });
      expect(ok(await api.post('/data/coded/query', { where: { at: record.at, qty: { $gt: 0.5 } } })).total).toBe(1);

      expect([await api.patch('/data/twins/1', { v: 'z' }), await api.delete('/data/twins/1')].map(outcome)).toEqual(
        Array(2).fill('409 UNIQUE_VIOLATION'),
      );
      expect(ok(await api.get('/data/twins?sort=v')).records.map(({ v }) => v)).toEqual(['a', 'b']);
    });

    it('is imported, read, written only with both opt-ins, and checked for drift', async () => {
      const { config, execute } = await prepare();
      await execute(`create table "Sales Orders" ("OrderNo" integer primary key, "Net Total" numeric(10, 2), placed date, paid boolean);
        insert into "Sales Orders" values (7, 12.5, '2026-03-01', true)`);
      const sources = [
        externalDatasource('erp', { driver, config }),
        externalDatasource('erp_rw', { driver, config, external: { allowWrites: true } }),
      ];
      const api = await sandbox.start({ definitions: { datasources: sources } });
      const tables = '/datasources/erp/external/tables';
      const { definition } = data(await api.post(`${tables}/Sales%20Orders/import`)).object;
      expect(outcome(await api.post(`${tables}/Sales%20Orders/import`))).toBe('409 METADATA_CONFLICT');
      expect(ok(await api.get('/data/sales_orders/7')).record).toEqual({
        id: 7,
        order_no: 7,
        net_total: 12.5,
        placed: '2026-03-01',
        paid: true,
      });
      expect(outcome(await api.get('/data/sales_orders/seven'))).toBe('404 RECORD_NOT_FOUND');
      expect(ok(await api.get('/data/sales_orders?placed=2026-03-01&paid=true')).total).toBe(1);

      const loader = await api.withRoles('loader', ['data-writer']);
      const writable = { external: { ...definition.external, writable: true } };
      for (const [changes, expected] of [
        [writable, '403 EXTERNAL_WRITE_FORBIDDEN'],
        [{ datasource: 'erp_rw' }, '403 EXTERNAL_WRITE_FORBIDDEN'],
        [{ ...writable, datasource: 'erp_rw' }, '201'],
      ] as const) {
        await api.save('object', { ...definition, ...changes });
        expect(outcome(await api.post('/data/sales_orders', { order_no: 8, placed: '2026-03-02' }))).toBe(expected);
        const asked = { member: 'loader', object: 'sales_orders', action: 'delete', id: '7' };
        const { allowRead, allowCreate } = ok(await loader.get('/me/permissions')).objects.sales_orders;
        const { allowed } = ok(await api.post('/access/explain', asked));
        expect([allowRead, allowCreate, allowed]).toEqual([true, expected === '201', expected === '201']);
      }
      expect(data(await api.get(tables)).tables).toMatchObject([{ name: 'Sales Orders', columnCount: 4 }]);

      await execute('alter table "Sales Orders" drop column "Net Total"');
      await api.save(
        'object',
        { ...definition, fields: { ...definition.fields, paid: { type: 'date' } } },
        '?force=true',
      );
      await api.save('object', object('absent', { datasource: 'erp', external: {} }));
      expect(
        data(await api.post('/datasources/erp/external/validate')).results.map(({ diffs }) =>
          diffs.map(({ kind, column }) => `${kind} ${column}`),
        ),
      ).toEqual([['missing_table undefined'], ['missing_column Net Total', 'type_mismatch paid']]);
      expect(outcome(await api.get('/data/sales_orders'))).toBe('503 DATASOURCE_UNAVAILABLE');
    });
  });
}

it("reads SQLite's loose tables: a broken view, untyped and numeric columns, and no key", async () => {
  const { config, execute } = await EXTERNALS[0].prepare();
  execute(`create table gone (a); create view broken as select a from gone; drop table gone;
    create table loose (id primary key, big numeric, tag); insert into loose values (1, 9007199254740993, 7);
    create table keyless (_id text, v text); insert into keyless values ('k', 'v')`);
  const api = await sandbox.start({
    definitions: { datasources: [externalDatasource('erp', { driver: 'sqlite', config })] },
  });
  const { tables } = data(await api.get('/datasources/erp/external/tables'));
  expect(tables.map(({ name }) => name)).toEqual(['keyless', 'loose']);
  for (const { name } of tables) ok(await api.post(`/datasources/erp/external/tables/${name}/import`));

  const record = { id: '1', big: '9007199254740993', tag: '7' };
  expect(ok(await api.get('/data/loose/1')).record).toEqual(record);
  expect(ok(await api.post('/data/loose/query', { where: { tag: '7', id: { $in: ['1'] } } })).records).toEqual([
    record,
  ]);
  expect(ok(await api.get('/data/keyless')).records).toEqual([{ id_2: 'k', v: 'v' }]);
});

it.each([
  ['confines a stored SQLite file, links included', 'log.db', ['folder/x.db', 'dangling.db']],
  ['keeps every datasource out of the log', 'datasources/log.db', ['log.db', 'log.db-wal', 'log.db ']],
])('%s', async (_, log, filenames) => {
  const [folder, outside] = [sandbox.folder({ 'datasources/log.db ': '' }), sandbox.folder()];
  const root = join(folder, 'datasources');
  symlinkSync(outside, join(root, 'folder'));
  symlinkSync(join(outside, 'new.db'), join(root, 'dangling.db'));
  const api = await sandbox.start({ data: folder, store: `sqlite:${join(folder, log)}` });
  for (const [at, filename] of filenames.entries()) {
    const body = datasource(`s${at}`, { driver: 'sqlite', config: { filename } });
    ok(await api.post('/apply', { datasources: [body], objects: [object(`o${at}`, { datasource: body.name })] }));
    const [tested, written] = [await api.post('/datasources/test', body), await api.post(`/data/o${at}`, {})];
    expect([filename, data(tested).result.ok, outcome(written), (await statusOf(api, body.name)).status]).toEqual([
      filename,
      false,
      '503 DATASOURCE_UNAVAILABLE',
      'error',
    ]);
    expect(tested.text + written.text).not.toContain(folder);
  }
  expect(readdirSync(outside)).toEqual([]);
  expect(
    data(await api.post('/datasources/test', { driver: 'sqlite', config: { filename: 'new/trial.db' } })).result.ok,
  ).toBe(true);
  expect(existsSync(join(root, 'new'))).toBe(false);
});

it('never stores a password or a secret field in clear', async () => {
  const api = await sandbox.start();
  await api.save('object', {
    name: 'login',
    fields: { shown: { type: 'text' }, password: { type: 'password' }, key: { type: 'secret' } },
  });
  ok(await api.post('/data/login', { shown: 'marker-shown', password: 'marker-hidden', key: 'marker-hidden' }));
  await api.stop();
  expect([onDisk(api.data, 'marker-shown'), onDisk(api.data, 'marker-hidden')]).toEqual([true, false]);
});

describeIf(sharedPostgres)('a PostgreSQL datasource', () => {
  const postgres = (url, more = {}) =>
    datasource('crm', { driver: 'postgres', config: { url: withoutPassword(url) }, ...more });

  it('connects with a sealed secret, follows its rotation, and explains a wrong key', async () => {
    const api = await sandbox.start({ env: { METALEDGER_SEALING_KEY: 'the first key' } });
    ok(await api.post('/datasources', postgres(await newDatabase(), { secret: 'marker-wrong' })));
    await api.save('object', object('deal', { datasource: 'crm' }));
    expect((await api.get('/data/deal')).body.message).toMatch(/password authentication failed/);
    ok(await api.patch('/datasources/crm', { secret: POSTGRES_PASSWORD }));
    ok(await api.post('/meta/datasource/crm/rollback', { toVersion: 1 }));
    ok(await api.post('/data/deal', { title: 'kept' }));

    const stolen = { ...(await api.read('datasource', 'crm')), name: 'thief' };
    expect((await api.trySave('datasource', stolen)).body.issues).toMatchObject([{ rule: 'secret-missing' }]);
    expect(data(await api.post('/datasources/test', stolen)).result.error).toMatch(/another datasource/);
    for (const [key, reason] of [
      ['another key', /another sealing key/],
      [undefined, /no sealing key/],
    ] as const) {
      await api.restart({ env: { METALEDGER_SEALING_KEY: key } });
      expect(data(await api.post('/datasources/crm/test')).error).toMatch(reason);
      expect(await statusOf(api, 'crm')).toMatchObject({
        status: 'error',
        statusReason: expect.stringMatching(reason),
        hasSecret: true,
      });
    }
    expect(onDisk(api.data, 'marker')).toBe(false);
  });

  it('reads only METALEDGER_SECRET_ variables, and connects only to the hosts that are allowed', async () => {
    const url = await newDatabase();
    const env = {
      METALEDGER_SECRET_CRM: POSTGRES_PASSWORD,
      PGPASSWORD: POSTGRES_PASSWORD,
      METALEDGER_DATASOURCE_HOSTS: new URL(url).host,
    };
    const api = await sandbox.spawn({ env });
    const test = async (credentialsRef, address = url) =>
      data(await api.post('/datasources/test', postgres(address, { external: { credentialsRef } }))).result;
    expect((await test('env:CRM')).ok).toBe(true);
    expect((await test('env:PGPASSWORD')).error).toMatch(/METALEDGER_SECRET_PGPASSWORD is not set/);
    expect((await test(undefined)).ok).toBe(false);
    for (const address of [url.replace('127.0.0.1', 'localhost'), `${url}?host=localhost`])
      expect((await test('env:CRM', address)).error).toMatch(/METALEDGER_DATASOURCE_HOSTS/);
  });

  it('fails its test for a schema that is not there, unless it would make that schema itself', async () => {
    const [url, api] = [await newDatabase(), await sandbox.start()];
    await query(url, 'create schema sales');
    const test = async (more) =>
      data(await api.post('/datasources/test', postgres(url, { secret: POSTGRES_PASSWORD, ...more }))).result;
    const external = (schema) => ({ schemaMode: 'external', external: { allowedSchemas: [schema] } });
    expect(await test(external('sales'))).toMatchObject({ ok: true });
    expect(await test(external('salse'))).toMatchObject({
      ok: false,
      error: expect.stringMatching(/"salse".*"sales"/),
    });
    const managed = { config: { url: withoutPassword(url), schema: 'later' } };
    expect(await test(managed)).toMatchObject({ ok: true });
  });

  it('fails only its own objects while its host is silent, and recovers', async () => {
    const proxy = await FaultyProxy.to(await newDatabase());
    sandbox.defer(() => proxy.close());
    const api = await sandbox.start();
    const body = postgres(proxy.url, { secret: POSTGRES_PASSWORD, pool: { connectionTimeoutMillis: 1000 } });
    ok(await api.post('/datasources', body));
    ok(await api.post('/apply', { objects: [object('remote', { datasource: 'crm' }), object('local')] }));
    proxy.mode = 'silent';
    expect((await statusOf(api, 'crm')).status).toBe('unvalidated');
    expect((await Promise.all([api.get('/data/remote'), api.get('/data/local')])).map(outcome)).toEqual([
      '503 DATASOURCE_UNAVAILABLE',
      '200',
    ]);
    proxy.cut();
    await eventually(async () =>
      expect([outcome(await api.get('/data/remote')), (await statusOf(api, 'crm')).status]).toEqual(['200', 'ok']),
    );
  });

  it("is migrated safely by two nodes at once, keeps to its allowed schemas, and hides the log's tables", async () => {
    const url = await newDatabase();
    const definitions = {
      datasources: [
        externalDatasource('erp', {
          driver: 'pg',
          config: { url },
          external: { allowedSchemas: ['sales', 'metaledger'] },
        }),
      ],
    };
    const options = { store: url, definitions, env: { METALEDGER_DEFAULT_DATASOURCE: url } };
    const nodes = await Promise.all([sandbox.start(options), sandbox.start(options)]);
    const { seq } = await nodes[0].save('object', object('records', { indexes: [{ fields: ['title'] }] }));
    expect(
      (await Promise.all(nodes.map((node) => node.post(`/data/records?minSeq=${seq}`, { title: 'x' })))).map(outcome),
    ).toEqual(['201', '201']);

    await query(url, 'create schema sales; create table sales.orders (id int primary key)');
    expect(data(await nodes[0].get('/datasources/erp/external/tables')).tables).toEqual([
      { schema: 'sales', name: 'orders', columnCount: 1 },
    ]);
    await nodes[0].save(
      'object',
      data(await nodes[0].post('/datasources/erp/external/tables/orders/draft')).draft.definition,
    );
    expect(outcome(await nodes[0].get('/data/orders'))).toBe('200');
    await nodes[0].save('object', object('peek', { datasource: 'erp', external: { remoteName: 'records' } }));
    expect((await nodes[0].get('/data/peek')).body.message).toMatch(/allowedSchemas/);
  });
});
