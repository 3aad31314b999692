import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { datasource, externalDatasource, object } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { newDatabase, sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { useSandbox } from '../support/server';

const sandbox = useSandbox();
const sqlite = (name, config = {}) => ({ name, driver: 'sqlite', config });
const HOMES = { deal: 'default', memo: 'archive', visit: 'plain' };
const totals = (api) => Promise.all(Object.keys(HOMES).map(async (name) => ok(await api.get(`/data/${name}`)).total));
const newFolder = () => join(sandbox.folder(), 'data');

async function run(...args) {
  const { status, output } = await sandbox.cli(args);
  expect([status, output]).toEqual([0, output]);
  return output;
}

async function backedUp(options = {}) {
  const api = await sandbox.start(options);
  const datasources = [
    sqlite('archive', { filename: 'old/archive.db' }),
    sqlite('plain'),
    datasource('scratch'),
    externalDatasource('theirs'),
  ];
  const objects = Object.entries(HOMES).map(([name, home]) => object(name, { datasource: home }));
  ok(await api.post('/apply', { datasources, objects }));
  for (const name of Object.keys(HOMES)) ok(await api.post(`/data/${name}`, {}));
  const file = join(sandbox.folder(), 'all.backup');
  const where = ['--data', api.data, ...(options.store ? ['--store', options.store] : [])];
  return { api, file, where, output: await run('backup', file, ...where) };
}

it('holds every managed SQLite database of a running node, names the rest, and has no key', async () => {
  const { api, file, output } = await backedUp();
  ok(await api.post('/datasources', datasource('crm', { secret: 'marker' })));
  await run('backup', file, '--data', api.data);
  expect(output).toMatch(/"scratch": it is in memory.*"theirs": it is external/s);
  expect(readFileSync(file, 'utf8')).not.toContain(readFileSync(join(api.data, 'sealing-key'), 'utf8').trim());
  expect(readdirSync(join(file, '..'))).toEqual(['all.backup']);

  const data = newFolder();
  expect(await run('restore', file, '--data', data)).toContain('"scratch": it is in memory');
  expect(await totals(await sandbox.start({ data }))).toEqual([1, 1, 1]);
});

it('goes from one SQLite store to another with no data folder', async () => {
  const [from, to] = ['shop.db', 'copy.db'].map((name) => `sqlite:${join(sandbox.folder(), name)}`);
  const { file } = await backedUp({ store: from });
  await run('backup', file, '--store', from);
  await run('restore', file, '--store', to);
  expect(await totals(await sandbox.start({ store: to }))).toEqual([1, 1, 1]);
});

it('holds the file of a deleted datasource, which a revert brings back', async () => {
  const { api, file, where } = await backedUp();
  const deletes = [ok(await api.delete('/meta/object/visit')), ok(await api.delete('/meta/datasource/plain'))];
  await run('backup', file, ...where);
  const data = newFolder();
  await run('restore', file, '--data', data);
  const restored = await sandbox.start({ data });
  for (const { seq } of deletes.toReversed()) ok(await restored.post(`/log/${seq}/revert`));
  expect(await totals(restored)).toEqual([1, 1, 1]);
});

it('copies a database whole while batches are written to it', async () => {
  const { api, file, where } = await backedUp();
  let isDone = false;
  const backup = run('backup', file, ...where).finally(() => (isDone = true));
  for (let batches = 0; !isDone && batches < 2000; batches++)
    ok(await api.post('/data/deal/createMany', Array(10).fill({})));
  await backup;
  const data = newFolder();
  await run('restore', file, '--data', data);
  expect((await totals(await sandbox.start({ data })))[0] % 10).toBe(1);
});

it('leaves the records out with --log-only, on either side', async () => {
  const { file, where } = await backedUp();
  const [first, second] = [newFolder(), newFolder()];
  await run('restore', file, '--data', first, '--log-only');
  expect(await run('backup', file, ...where, '--log-only')).toContain('"archive": --log-only');
  await run('restore', file, '--data', second);
  for (const data of [first, second]) expect(readdirSync(data)).toEqual(['log.db']);
});

it.each([
  ['a changed byte', (text) => text.replace('{"bytes":"U1FM', '{"bytes":"U1FN'), /does not match its hash/],
  [
    'a missing database',
    (text) => text.replace(/\{"database":"default.db"\}[^]*?"sha256".*\n/, ''),
    /a database is missing/,
  ],
  [
    'a path that leaves its folder',
    (text) => text.replaceAll('datasources/old/', 'datasources/../../'),
    /outside its folders/,
  ],
])('restores nothing from a backup with %s', async (_, spoil, cause) => {
  const { file } = await backedUp();
  writeFileSync(file, spoil(readFileSync(file, 'utf8')));
  const data = newFolder();
  expect(await sandbox.cli(['restore', file, '--data', data])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(cause),
  });
  expect(readdirSync(data, { recursive: true }).filter((name) => /\.db/.test(name))).toEqual(['log.db']);
  expect(existsSync(join(data, '../archive.db'))).toBe(false);
});

describeIf(sharedPostgres)('into PostgreSQL', () => {
  it('keeps the files that a data folder has, if they are the same, and never replaces one', async () => {
    const { api, file } = await backedUp();
    const [store, other] = [await newDatabase(), await newDatabase()];
    await run('restore', file, '--store', store, '--data', api.data);
    expect(await totals(await api.restart({ store }))).toEqual([1, 1, 1]);

    ok(await api.post('/data/deal', {}));
    const refused = await sandbox.cli(['restore', file, '--store', other, '--data', api.data]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/is there already.*--log-only/) });
    await run('restore', file, '--store', other, '--data', api.data, '--log-only');
    expect(await totals(api)).toEqual([2, 1, 1]);
  });

  it('says that it lacks records which are there', async () => {
    expect((await backedUp({ store: await newDatabase() })).output).toContain('"default": it is in PostgreSQL');
  });
});
