import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { dataset, manifest, object } from '../../libs/catalog/src/testing/bodies';
import { useSandbox } from '../support/server';

const sandbox = useSandbox(afterAll);
let api, client;

// It is installed here, since it takes 130 MB and asks for Node 22. It runs on Node 20 all the same.
beforeAll(async () => {
  const cwd = sandbox.folder({ 'package.json': { private: true } });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '@objectstack/client@17.4.0'], {
    cwd,
    stdio: 'pipe',
  });
  const { ObjectStackClient } = process.getBuiltinModule('module').createRequire(join(cwd, 'package.json'))(
    '@objectstack/client',
  );
  api = await sandbox.start();
  client = new ObjectStackClient({
    baseUrl: api.url,
    token: api.token,
    logger: { debug() {}, info() {}, warn() {}, error() {} },
  });
  await client.connect();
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
  await data.update('rope', records[0].id, { title: 'Cut' });
  await data.delete('rope', records[1].id);
  expect([...(await data.query('rope', { orderBy: ['amount'] })).records].map(({ title }) => title)).toEqual([
    '10 m',
    'Cut',
  ]);
});
