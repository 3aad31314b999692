import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { object } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { newDatabase, query, sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { eventually, useSandbox } from '../support/server';
import { startStandIn, STORES } from '../support/stores';

const sandbox = useSandbox();
const definitions = { objects: [object('deal')] };
const setTo = (value) => ({ env: { METALEDGER_DEFAULT_DATASOURCE: value } });
const add = async (api, title, name = 'deal') => ok(await api.post(`/data/${name}`, { title }));
const titles = async (api, name = 'deal') =>
  ok(await api.get(`/data/${name}?sort=title`)).records.map(({ title }) => title);
const warnings = async (api) =>
  ok(await api.get('/meta/diagnostics')).entries.flatMap(({ findings }) => findings.map(({ rule }) => rule));
const refuses = (api, cause) =>
  eventually(async () => {
    expect((await api.get('/data/deal')).body).toMatchObject({
      code: 'DATASOURCE_UNAVAILABLE',
      message: expect.stringMatching(cause),
    });
    expect(ok(await api.post('/datasources/default/test')).data.error).toMatch(cause);
  });

/** A data folder whose `default.db` has been used with another log. */
async function folderWith(...records) {
  const api = await sandbox.start({ definitions });
  for (const title of records) await add(api, title);
  await titles(api);
  await api.stop();
  return api.data;
}

it("lets no other log's data folder displace the records beside a SQLite log, in a boot or in a backup", async () => {
  const [store, data] = [`sqlite:${join(sandbox.folder(), 'shop.db')}`, await folderWith('stray')];
  const node = await sandbox.start({ store, definitions });
  await add(node, 'real');
  await refuses(await sandbox.start({ store, definitions, data }), /kept with the log/);
  expect(await titles(node)).toEqual(['real']);

  const [file, restored] = [join(sandbox.folder(), 'backup'), sandbox.folder()];
  await sandbox.cli(['backup', file, '--store', store, '--data', data]);
  await sandbox.cli(['restore', file, '--data', restored]);
  expect(await titles(await sandbox.start({ data: restored, definitions }))).toEqual(['real']);
});

for (const { kind, available, create } of STORES.slice(0, 2)) {
  describeIf(available)(`the nodes of a log on ${kind}`, () => {
    it('keep their records with it, though a data folder has empty tables', async () => {
      const store = await create(sandbox);
      const one = await sandbox.start({ store, definitions, data: await folderWith() });
      const two = await sandbox.start({ store, definitions });
      await add(one, 'one');
      await add(two, 'two');
      expect([await titles(one), await titles(two), await warnings(one)]).toEqual([['one', 'two'], ['one', 'two'], []]);
    });

    it('leave records that are in a data folder to its node, until they are told otherwise', async () => {
      const store = await create(sandbox);
      const early = await sandbox.start({ store, definitions });
      const holder = await sandbox.start({ store, definitions, data: await folderWith('first') });
      const rival = await sandbox.start({ store, definitions, data: await folderWith('second') });
      await holder.restart();
      expect([await titles(holder), await warnings(holder)]).toEqual([['first'], ['default-datasource-local']]);
      for (const other of [early, rival]) await refuses(other, /file of another node.*METALEDGER_DEFAULT_DATASOURCE/);
      expect(await warnings(rival)).toEqual(['default-datasource-missing']);

      await rival.restart(setTo(`sqlite:${join(rival.data, 'default.db')}`));
      expect(await titles(rival)).toEqual(['second']);
      await refuses(holder, /file of another node/);

      await rival.restart(setTo('log'));
      await add(rival, 'third');
      await eventually(async () => expect(await titles(early)).toEqual(['third']));
      await refuses(holder, /kept with the log/);
    });
  });
}

it("share a data folder's records once its file is moved beside a SQLite log", async () => {
  const folder = sandbox.folder();
  const store = `sqlite:${join(folder, 'shop.db')}`;
  const holder = await sandbox.start({ store, definitions, data: await folderWith('kept') });
  await holder.stop();
  renameSync(join(holder.data, 'default.db'), join(folder, 'shop.default.db'));
  for (const node of [await holder.start(), await sandbox.start({ store, definitions })])
    expect([await titles(node), await warnings(node)]).toEqual([['kept'], []]);
});

describeIf(sharedPostgres)('with PostgreSQL', () => {
  it("leaves the tables of the log's database alone", async () => {
    const store = await newDatabase();
    await query(store, "create table deal (id text primary key, title text); insert into deal values ('1', 'theirs')");
    expect(await titles(await sandbox.start({ store, definitions }))).toEqual([]);
  });

  it('starts no second set of records on a node that lacks the setting', async () => {
    const api = await sandbox.start({ definitions, ...setTo(await newDatabase()) });
    await add(api, 'kept');
    await refuses(
      await sandbox.start({ definitions, data: api.data }),
      /PostgreSQL database.*METALEDGER_DEFAULT_DATASOURCE/,
    );
    expect(existsSync(join(api.data, 'default.db'))).toBe(false);
  });
});

it('needs the setting with EventStoreDB', async () => {
  const api = await sandbox.start({ store: (await startStandIn(sandbox)).url, definitions });
  await refuses(api, /no place for records.*METALEDGER_DEFAULT_DATASOURCE/);
  await api.restart(setTo(`sqlite:${join(sandbox.folder(), 'records.db')}`));
  expect(outcome(await api.post('/data/deal', {}))).toBe('201');
});

describe('a SQLite datasource with no filename', () => {
  const sqlite = (name, more = {}) => ({ name, driver: 'sqlite', config: {}, ...more });
  const on = (datasource, name = 'deal') => object(name, { datasource });

  it('keeps its own records through renames, a swap, a rollback and a restart, for every node', async () => {
    const api = await sandbox.start();
    const rename = async (from, to) => ok(await api.post(`/meta/datasource/${from}/rename`, { to }));
    const bothHold = async (node) =>
      expect([await titles(node), await titles(node, 'memo')]).toEqual([['deal'], ['memo']]);
    ok(await api.post('/apply', { datasources: [sqlite('shop')], objects: [on('shop')] }));
    await add(api, 'deal');
    await rename('shop', 'store');
    ok(await api.post('/apply?force=true', { datasources: [sqlite('shop')], objects: [on('shop', 'memo')] }));
    await add(api, 'memo', 'memo');
    await bothHold(api);
    await rename('shop', 'spare');
    await rename('store', 'shop');
    const { seq } = await rename('spare', 'store');
    await bothHold(api);
    ok(await api.post(`/log/${seq}/revert`));
    await bothHold(await api.restart());
    await bothHold(await sandbox.start({ store: `sqlite:${join(api.data, 'log.db')}` }));
  });

  it('keeps them through a rename in a change', async () => {
    const api = await sandbox.start();
    ok(await api.post('/apply', { datasources: [sqlite('shop')], objects: [on('shop')] }));
    await add(api, 'kept');
    ok(await api.post('/changes', { name: 'move' }));
    ok(await api.post('/meta/datasource/shop/rename?change=move', { to: 'store' }));
    ok(await api.post('/changes/move/merge'));
    expect(await titles(await api.restart())).toEqual(['kept']);
  });

  it('keeps them when code renames it, and when that code is rolled back', async () => {
    const first = { datasources: [sqlite('shop')], objects: [on('shop')] };
    const api = await sandbox.start({ definitions: first });
    await add(api, 'kept');
    for (const next of [{ datasources: [sqlite('store', { renamedFrom: 'shop' })], objects: [on('store')] }, first])
      expect(await titles(await api.restart({ definitions: next }))).toEqual(['kept']);
  });
});
