import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { DataFolder } from '@metaledger/platform';
import { Sealer } from '@metaledger/secrets';
import { divided, extension, object } from '../../libs/catalog/src/testing/bodies';
import { RECORD_STORES } from '../records/stores';
import { ok } from '../support/client';
import { freePort, query } from '../support/postgres';
import { describeIf } from '../support/programs';
import { useSandbox } from '../support/server';
import { storedRecords, storeHolds } from '../support/stored-bytes';
import { STORES } from '../support/stores';

const sandbox = useSandbox();
const [OLD, NEW] = ['the key that has to go', 'the key that takes its place'];
const keys = (key, previous?) => ({ METALEDGER_SEALING_KEY: key, METALEDGER_PREVIOUS_SEALING_KEY: previous });
const secret = { type: 'secret' };
const sealer = new Sealer({ sealingKey: NEW }, new DataFolder());

async function reseal(api) {
  const { status, stdout } = await sandbox.cli(['reseal', '--json'], api);
  return { status, ...JSON.parse(stdout) };
}

/** Nothing listens on its port. To get as far as trying, the secret must have been opened. */
const opens = async (api) => ok(await api.post('/datasources/crm/test')).data.error.includes('ECONNREFUSED');
const rulesOn = async (api) =>
  ok(await api.get('/meta/diagnostics?severity=error')).entries.flatMap(({ findings }) =>
    findings.map(({ rule }) => rule),
  );

for (const { kind, available, create } of STORES) {
  describeIf(available)(`a datasource's secret on ${kind}`, () => {
    it('moves to the new key beside another node, and its old seal is erased', async () => {
      const [store, physical] = [await create(sandbox), !kind.includes('EventStoreDB')];
      const api = await sandbox.start({ store, env: keys(OLD) });
      const config = { url: `postgres://crm@127.0.0.1:${await freePort()}/crm` };
      ok(await api.post('/datasources', { name: 'crm', driver: 'postgres', config, secret: 'first' }));
      ok(await api.patch('/datasources/crm', { secret: 'second' }));
      const seals = (await storedRecords(store, ['secrets'])).map(({ payload }) => JSON.parse(String(payload)).tag);

      const other = await sandbox.start({ store, env: keys(NEW) });
      expect([await rulesOn(other), other.output]).toEqual([
        ['secret-unreadable'],
        expect.stringContaining('secret-unreadable'),
      ]);
      expect(await reseal(other)).toMatchObject({ status: 1, resealed: 0, failures: [{ place: 'datasource crm' }] });
      await api.restart({ env: keys(undefined, OLD) });
      expect((await sandbox.cli(['reseal'], api)).stderr).toContain('Set METALEDGER_SEALING_KEY first');
      await api.restart({ env: keys(NEW, OLD) });
      expect([await opens(api), await rulesOn(api)]).toEqual([true, []]);
      expect(await reseal(api)).toMatchObject({ status: 0, resealed: 2, current: 0, inHeaders: [], physical });
      expect(await reseal(api)).toMatchObject({ status: 0, resealed: 0, current: 2 });
      expect([await opens(other), await rulesOn(other)]).toEqual([true, []]);
      for (const seal of seals) expect(await storeHolds(store, seal)).toBe(!physical);

      const [backup, data] = [join(sandbox.folder(), 'backup'), join(sandbox.folder(), 'data')];
      await sandbox.cli(['backup', backup, '--store', store]);
      await sandbox.cli(['restore', backup, '--data', data]);
      expect(await opens(await sandbox.start({ data, env: keys(NEW) }))).toBe(true);
      for (const seal of seals) expect(await storeHolds(`sqlite:${join(data, 'log.db')}`, seal)).toBe(false);
    });
  });
}

it("says that the first release's seals stay, and needs them no more", async () => {
  const [data, fixture] = [join(sandbox.folder(), 'data'), (name) => join(__dirname, '../fixtures/0.1.0', name)];
  await sandbox.cli(['restore', fixture('log.backup'), '--data', data]);
  const api = await sandbox.start({
    data,
    definitions: fixture('definitions.json'),
    env: keys(NEW, 'the key of the format 1 fixture'),
  });
  expect(await sandbox.cli(['reseal'], api)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/passwords of crm.*change them/),
  });
  ok(await api.patch('/datasources/crm', { secret: 'changed' }));
  expect((await storedRecords(`sqlite:${join(data, 'log.db')}`, ['secrets'])).at(-1).header).not.toContain(
    'ciphertext',
  );
  expect(await opens(await api.restart({ env: keys(NEW) }))).toBe(true);
});

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`secret fields on ${store}`, () => {
    it("move to the new key, removed, renamed and organizations' ones too, while records are written", async () => {
      const settings = await env();
      const api = await sandbox.start({ env: { ...settings, ...keys(OLD) } });
      const north = api.inOrganization('north');
      await api.save('object', divided('login', { pin: secret, dropped: secret }));
      await north.save('object_extension', extension('login', { token: secret, note: { type: 'text' } }));
      await north.save('object', object('vault', { fields: { code: secret } }));
      const inputs = Array.from({ length: 450 }, (_, n) => ({
        title: `${n}`,
        pin: `pin ${n}`,
        dropped: 'gone',
        token: `token ${n}`,
        note: 'keyId',
      }));
      const { records } = ok(await north.post('/data/login/createMany', inputs));
      ok(await north.post('/data/vault', { code: 'own' }));
      await api.save('object', divided('login', { pin: secret }), '?force=true');
      ok(await api.post('/meta/object/login/rename', { field: 'pin', to: 'passcode' }));

      await api.restart({ env: { ...settings, ...keys(NEW) } });
      expect(await reseal(api)).toMatchObject({ status: 1, resealed: 0, failures: Array(4).fill({}) });
      await api.restart({ env: { ...settings, ...keys(NEW, OLD) } });
      const rewrite = async () => {
        for (const { id, title } of records.slice(0, 150))
          ok(
            await api
              .inOrganization('north')
              .patch(`/data/login/${id}`, { passcode: `new ${title}`, token: `new ${title}` }),
          );
      };
      const [one, two] = await Promise.all([reseal(api), reseal(api), rewrite()]);
      expect([one.status, two.status]).toEqual([0, 0]);
      expect(await reseal(api)).toMatchObject({ status: 0, resealed: 0, current: 1351 });

      const select = 'select title, pin, cast("$organization_fields" as text) as pack from';
      const url = settings.METALEDGER_DEFAULT_DATASOURCE;
      const rows = url
        ? await query(url, `${select} login`)
        : new Database(join(api.data, 'default.db')).prepare(`${select} login`).all();
      expect(rows).toHaveLength(450);
      for (const { title, pin, pack } of rows) {
        const [[key, token]] = Object.entries(JSON.parse(pack)).filter(([name]) => name.endsWith(':secret'));
        const opened = [
          sealer.open(JSON.parse(pin), 'login.pin'),
          sealer.open(JSON.parse(token), `login.${key.replace(':secret', '')}`),
        ];
        expect(opened).toEqual(
          Number(title) < 150 ? [`new ${title}`, `new ${title}`] : [`pin ${title}`, `token ${title}`],
        );
      }
    });
  });
}

it("reaches external tables with any key, and leaves others' values there alone", async () => {
  const api = await sandbox.start({ env: keys(OLD) });
  mkdirSync(join(api.data, 'datasources'), { recursive: true });
  const database = new Database(join(api.data, 'datasources/theirs.db'));
  sandbox.defer(() => database.close());
  const external = { allowWrites: true };
  await api.save('datasource', {
    name: 'theirs',
    driver: 'sqlite',
    config: { filename: 'theirs.db' },
    schemaMode: 'external',
    external,
  });
  database.exec('create table keyed (id integer primary key, pin text); create table heap (pin text)');
  for (const name of ['keyed', 'heap']) {
    await api.save('object', { name, datasource: 'theirs', external: { writable: true }, fields: { pin: secret } });
    ok(await api.post(`/data/${name}/createMany`, Array(250).fill({ pin: 'ours' })));
    database.exec(`insert into ${name} (pin) values ('their keyId')`);
  }
  await api.restart({ env: keys(NEW, OLD) });
  expect(await reseal(api)).toMatchObject({ status: 0, resealed: 500 });
  for (const name of ['keyed', 'heap']) {
    const pins = database.prepare(`select pin from ${name} order by rowid`).pluck().all();
    expect([pins.pop(), new Set(pins.map((pin) => sealer.open(JSON.parse(pin), `${name}.pin`)))]).toEqual([
      'their keyId',
      new Set(['ours']),
    ]);
  }
});
