import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { dataset, externalDatasource, lookup, manifest, object } from '../../libs/catalog/src/testing/bodies';
import { useSandbox } from '../support/server';
import { textOf } from '../support/manual';

const sandbox = useSandbox(afterAll);
let api, client, createQuery;
const called = new Set<string>();

/** The same methods, each of which notes that it has succeeded. */
const noting = (group, methods) =>
  new Proxy(methods, {
    get:
      (target, name: string) =>
      async (...values) => {
        const result = await target[name](...values);
        called.add(`${group}.${name}`);
        return result;
      },
  });

// It is installed here, since it takes 130 MB and asks for Node 22. It runs on Node 20 all the same.
beforeAll(async () => {
  const cwd = sandbox.folder({ 'package.json': { private: true } });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '@objectstack/client@17.4.0'], {
    cwd,
    stdio: 'pipe',
  });
  const sdk = process.getBuiltinModule('module').createRequire(join(cwd, 'package.json'))('@objectstack/client');
  api = await sandbox.start();
  const connected = new sdk.ObjectStackClient({
    baseUrl: api.url,
    token: api.token,
    logger: { debug() {}, info() {}, warn() {}, error() {} },
  });
  await connected.connect();
  ({ createQuery } = sdk);
  client = Object.fromEntries(
    ['meta', 'packages', 'data', 'analytics'].map((group) => [group, noting(group, connected[group])]),
  );
  client.external = noting('datasources.external', connected.datasources.external);
});

it("takes a package through its life with ObjectStack's client", async () => {
  const { meta, packages } = client;
  await packages.install(manifest('com.example.yard'));
  const inYard = { mode: 'draft', packageId: 'com.example.yard' };
  await meta.saveItem('dataset', 'moorings', dataset('moorings', 'boat'), inYard);
  await meta.saveItem('object', 'boat', object('boat'), inYard);
  const { commitId, publishedCount } = await packages.publishDrafts('com.example.yard');
  expect([publishedCount, (await meta.getItem('dataset', 'moorings')).item.object]).toEqual([2, 'boat']);
  await expect(meta.deleteItem('object', 'boat')).rejects.toMatchObject({ httpStatus: 409, code: 'ITEM_IN_USE' });
  await packages.revertCommit('com.example.yard', commitId);
  expect((await meta.getItems('object')).items).toHaveLength(0);
  expect([...(await meta.getHistory('object', 'boat')).events].map(({ op }) => op)).toEqual([
    'create',
    'publish',
    'delete',
  ]);
});

it("writes and finds records with ObjectStack's client", async () => {
  const { meta, data } = client;
  await meta.saveItem('object', 'rope', object('rope'));
  await data.createMany(
    'rope',
    [10, 30, 20].map((amount) => ({ title: `${amount} m`, amount })),
  );
  const { records } = await data.find('rope', { filter: ['amount', '>=', 20], sort: ['amount'] });
  await meta.saveItem('dataset', 'ropes', dataset('ropes', 'rope'));
  const asked = { datasetName: 'ropes', selection: { measures: ['total'], runtimeFilter: { amount: { $gte: 20 } } } };
  expect((await client.analytics.queryDataset(asked)).rows).toEqual([{ total: records[0].amount + records[1].amount }]);
  await meta.deleteItem('dataset', 'ropes');
  await data.update('rope', records[0].id, { title: 'Cut' });
  await data.delete('rope', records[1].id);
  expect([...(await data.query('rope', { orderBy: ['amount'] })).records].map(({ title }) => title)).toEqual([
    '10 m',
    'Cut',
  ]);
});

it("reads and moves items with ObjectStack's client", async () => {
  const { meta } = client;
  const label = async () => (await meta.getItem('object', 'sail')).item.label;
  await meta.saveItem('object', 'sail', object('sail', { label: 'One' }));
  await meta.saveItem('dataset', 'sails', dataset('sails', 'sail'));
  await meta.saveItem('object', 'sail', object('sail', { label: 'Two' }), { mode: 'draft' });
  expect((await meta.listDrafts()).drafts).toMatchObject([{ name: 'sail' }]);
  expect(JSON.stringify(await meta.getPublished('object', 'sail'))).toContain('One');
  await meta.publishItem('object', 'sail');
  expect((await meta.diffItem('object', 'sail', { from: 1, to: 3 })).changed).toMatchObject([{ to: 'Two' }]);
  await meta.rollbackItem('object', 'sail', 1);
  expect(await label()).toBe('One');
  expect(JSON.stringify((await meta.getCached('sail')).data)).toContain('One');
  expect((await meta.getTypes()).types).toContain('dataset');
  expect((await meta.getAudit('object', 'sail')).events).toHaveLength(4);
  expect((await meta.getReferences('object', 'sail')).references).toContainEqual(
    expect.objectContaining({ name: 'sails' }),
  );
  expect((await meta.getDiagnostics()).total).toBe(0);
  expect((await meta.deleteItem('dataset', 'sails')).reset).toBe(true);
});

it("switches, rolls back and removes a package with ObjectStack's client", async () => {
  const { meta, packages } = client;
  const id = 'com.example.dock';
  const draft = (name) => meta.saveItem('object', name, object(name), { mode: 'draft', packageId: id });
  const exported = async () => (await packages.export(id)).objects.map(({ name }) => name).join();
  await packages.install(manifest(id));
  await packages.update(id, { version: '2.0.0' });
  expect(JSON.stringify([await packages.get(id), await packages.list()])).toMatch(/2\.0\.0.*2\.0\.0/);
  await draft('crane');
  const { commitId } = await packages.publishDrafts(id);
  await draft('winch');
  await packages.publishDrafts(id);
  await draft('ramp');
  await packages.discardDrafts(id);
  expect([await exported(), (await packages.listCommits(id)).commits.length > 1]).toEqual(['crane,winch', true]);
  await packages.rollback(id, commitId);
  expect(await exported()).toBe('crane');
  await packages.disable(id);
  await expect(meta.getItem('object', 'crane')).rejects.toMatchObject({ httpStatus: 404 });
  await packages.enable(id);
  await packages.uninstall(id);
  await expect(packages.get(id)).rejects.toMatchObject({ httpStatus: 404 });
});

it("imports a table with ObjectStack's client", async () => {
  const { external, data } = client;
  mkdirSync(join(api.data, 'datasources'), { recursive: true });
  new Database(join(api.data, 'datasources/old.db'))
    .exec('create table buoy (id integer primary key); insert into buoy values (7)')
    .close();
  await api.save('datasource', externalDatasource('old', { driver: 'sqlite', config: { filename: 'old.db' } }));
  for (const reply of [
    await external.listTables('old'),
    await external.refreshCatalog('old'),
    await external.draft('old', 'buoy'),
  ])
    expect(JSON.stringify(reply)).toContain('buoy');
  await external.import('old', 'buoy');
  expect([(await external.validate('old')).ok, (await data.get('buoy', '7')).id]).toEqual([true, 7]);
});

it("writes batches and builds queries with ObjectStack's client", async () => {
  const { meta, data } = client;
  await meta.saveItem('object', 'knot', object('knot', { fields: { ...object('knot').fields, rope: lookup('rope') } }));
  const { results } = await data.batchTransaction([
    { object: 'rope', action: 'create', data: { title: 'Hemp' } },
    { object: 'knot', action: 'create', data: { id: 'reef', title: 'Reef', rope: { $ref: 0 } } },
  ]);
  const { record } = await data.create('knot', { title: 'Bowline' });
  await data.batch('knot', { operation: 'upsert', records: [{ id: 'hitch', data: { title: 'Hitch' } }] });
  expect(await data.updateMany('knot', [{ id: 'reef', data: { amount: 2 } }])).toMatchObject({
    success: true,
    succeeded: 1,
  });
  const stale = data.update('knot', 'reef', { amount: 3 }, { ifMatch: results[1].updated_at });
  await expect(stale).rejects.toMatchObject({ httpStatus: 409, code: 'CONCURRENT_UPDATE' });
  const query = createQuery('knot')
    .where((filter) => filter.between('amount', 1, 2).ilike('title', 'r%').endsWith('title', 'f').exists('rope'))
    .search('REEF')
    .expand('rope', { fields: ['title'] })
    .orderBy('title');
  expect((await data.query('knot', query.build())).records).toMatchObject([{ rope: { title: 'Hemp' } }]);
  await data.deleteMany('knot', [record.id, 'hitch'], { atomic: true });
  expect((await data.find('knot', { expand: ['rope'] })).records).toMatchObject([{ rope: { title: 'Hemp' } }]);
});

it('has called just the methods that the manual lists', () => {
  const rows = textOf('docs/api.md')
    .split('## Beside ObjectStack')[1]
    .matchAll(/^\| `(meta|packages|datasources\.external|data|analytics)` +\|(.*)\|$/gm);
  const listed = [...rows].flatMap(([, group, names]) => names.match(/\w+/g)!.map((name) => `${group}.${name}`));
  expect([...called].sort()).toEqual(listed.sort());
});
