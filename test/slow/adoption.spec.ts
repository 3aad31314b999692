import { copyFileSync, cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { extension, lookup, page, text } from '../../libs/catalog/src/testing/bodies';
import { create, number, ofTenants, plain, renameField, rows } from '../records/shapes';
import { RECORD_STORES } from '../records/stores';
import { ok, outcome } from '../support/client';
import { newDatabase, sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { useSandbox } from '../support/server';

const sandbox = useSandbox();

async function refuses(api, name, datasource = 'default') {
  for (const reply of [await api.get(`/data/${name}`), await api.post(`/data/${name}`, {})])
    expect([outcome(reply), reply.body.message]).toEqual([
      '503 DATASOURCE_UNAVAILABLE',
      expect.stringContaining(`metaledger adopt ${datasource}`),
    ]);
}

/** Starts a node again with no log, or with a copy of an earlier one. */
async function withLog(api, copy?) {
  await api.stop();
  for (const file of readdirSync(api.data)) if (file.startsWith('log.db')) rmSync(join(api.data, file));
  if (copy) copyFileSync(copy, join(api.data, 'log.db'));
  await api.start();
}

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`records on ${store}`, () => {
    it('are served by a new log only under the names that they had', async () => {
      const api = await sandbox.start({ env: await env() });
      const north = () => api.inOrganization('north');
      const same = plain('same', { title: text });
      ok(
        await api.post('/apply', {
          objects: [
            same,
            plain('team', { title: text }),
            ofTenants('staff', { salary: number, bonus: number, key: { type: 'secret' } }),
          ],
        }),
      );
      await api.save('object', plain('post', { team: lookup('team') }));
      await north().save('object_extension', extension('staff', { a: text }));
      await create(api, 'same', { title: 'kept' });
      await create(api, 'post', { team: (await create(api, 'team', { id: 'night' })).id });
      await create(north(), 'staff', { salary: 100, bonus: 5000, a: 'A' });
      for (const [field, to] of [
        ['salary', 'spare'],
        ['bonus', 'salary'],
        ['spare', 'bonus'],
      ])
        await renameField(api, 'staff', field, to);
      await renameField(north(), 'staff', 'a', 'b');
      ok(await api.post('/meta/object/team/rename', { to: 'crew' }));
      const bundle = { ...ok(await api.get('/export')), identities: undefined };

      await withLog(api);
      ok(await api.post('/apply', bundle));
      expect(await rows(api, 'same')).toMatchObject([{ title: 'kept' }]);
      for (const name of ['crew', 'post']) await refuses(api, name);
      await refuses(north(), 'staff');
      expect((await sandbox.cli(['adopt', 'default', '--dry-run'], api)).stdout).toMatch(
        /\+ crew\n.*\+ staff.salary.*Nothing was changed/s,
      );
      await refuses(api, 'crew');
      expect((await sandbox.cli(['adopt', 'default'], api)).status).toBe(0);
      await api.restart();
      ok(await api.post('/meta/object/staff/rollback', { toVersion: 1 }));
      expect([await rows(north(), 'staff'), await rows(api, 'post'), await rows(api, 'crew')]).toMatchObject([
        [{ salary: 5000, bonus: 100, b: 'A' }],
        [{ team: 'night' }],
        [{ id: 'night' }],
      ]);
    });

    it('that an older log does not know are given to no new object', async () => {
      const api = await sandbox.start({ env: await env() });
      const ticket = plain('ticket', { title: text });
      await api.save('object', ticket);
      await create(api, 'ticket', { title: 'old' });
      await api.stop();
      const copy = join(sandbox.folder(), 'log.db');
      copyFileSync(join(api.data, 'log.db'), copy);
      await api.start();
      ok(await api.post('/meta/object/ticket/rename', { to: 'issue' }));
      await api.save('object', ticket);
      await create(api, 'ticket', { title: 'lost' });

      await withLog(api, copy);
      expect(await rows(api, 'ticket')).toMatchObject([{ title: 'old' }]);
      ok(await api.post('/meta/object/ticket/rename', { to: 'task' }));
      await api.save('object', ticket);
      await refuses(api, 'ticket');
      expect((await sandbox.cli(['adopt', 'default', '--empty'], api)).stdout).toContain('ticket, left out of reach');
      await create(api, 'ticket', { title: 'new' });
      expect([await rows(api, 'ticket'), await rows(api, 'task')]).toMatchObject([
        [{ title: 'new' }],
        [{ title: 'old' }],
      ]);
    });
  });
}

it('adopts one datasource, and leaves the tables of the same names in another as they are', async () => {
  const other = { name: 'other', driver: 'sqlite', config: { filename: 'other.db' } };
  const inOther = (object) => ({ ...object, datasource: 'other' });
  const pay = plain('pay', { salary: text, bonus: text });
  const earlier = await sandbox.start();
  ok(await earlier.post('/apply', { datasources: [other], objects: [inOther(plain('pay', { salary: text }))] }));
  await renameField(earlier, 'pay', 'salary', 'bonus');
  await create(earlier, 'pay', { bonus: 'old bonus' });
  await earlier.stop();

  const api = await sandbox.start();
  await api.save('object', pay);
  await create(api, 'pay', { salary: 'salary', bonus: 'bonus' });
  cpSync(join(earlier.data, 'datasources'), join(api.data, 'datasources'), { recursive: true });
  ok(await api.post('/datasources', other));
  ok(await api.post('/datasources/other/adopt'));
  expect(await rows(api, 'pay')).toMatchObject([{ salary: 'salary', bonus: 'bonus' }]);
  await api.save('object', inOther(pay), '?force=true');
  expect(await rows(api, 'pay')).toMatchObject([{ salary: null, bonus: 'old bonus' }]);

  // Another datasource on that file does not have its keys.
  await api.save('object', pay, '?force=true');
  ok(await api.delete('/meta/datasource/other'));
  ok(await api.post('/datasources', { ...other, name: 'again' }));
  await api.save('object', { ...pay, datasource: 'again' }, '?force=true');
  await refuses(api, 'pay', 'again');
  ok(await api.post('/datasources/again/adopt'));
  await api.restart();
  expect(await rows(api, 'pay')).toMatchObject([{ salary: null, bonus: 'old bonus' }]);
});

it('makes no new file for records that are gone', async () => {
  const api = await sandbox.start({ definitions: { objects: [plain('note', { title: text })] } });
  await create(api, 'note', {});
  await api.stop();
  for (const file of readdirSync(api.data)) if (file.startsWith('default.db')) rmSync(join(api.data, file));
  await refuses(await api.start(), 'note');
  await sandbox.cli(['adopt', 'default'], api);
  expect(await rows(api, 'note')).toEqual([]);
});

describeIf(sharedPostgres)('a second node', () => {
  it('starts no file of its own for a datasource that has one', async () => {
    const store = await newDatabase();
    const [first, second] = [await sandbox.start({ store }), await sandbox.start({ store })];
    ok(await first.post('/datasources', { name: 'side', driver: 'sqlite', config: { filename: 'side.db' } }));
    const { seq } = await first.save('object', plain('note', { title: text }, { datasource: 'side' }));
    await create(first, 'note', { title: 'first' });
    ok(await second.get(`/meta/object/note?minSeq=${seq}`));
    await refuses(second, 'note', 'side');
    expect(ok(await second.post('/datasources/side/test')).data.ok).toBe(false);
    expect([first, second].map(({ data }) => existsSync(join(data, 'datasources/side.db')))).toEqual([true, false]);

    await sandbox.cli(['adopt', 'side'], second);
    expect(await rows(second, 'note')).toEqual([]);
    await first.restart();
    await refuses(first, 'note', 'side');
  });

  it('uses no other database for default than the first', async () => {
    const [store, definitions] = [await newDatabase(), { objects: [plain('note', { title: text })] }];
    const node = async () =>
      sandbox.start({ store, definitions, env: { METALEDGER_DEFAULT_DATASOURCE: await newDatabase() } });
    await create(await node(), 'note', {});
    await refuses(await node(), 'note');
  });

  it('reads the right columns while it runs the code from before a rename', async () => {
    const store = await newDatabase();
    const node = (fields) => sandbox.start({ store, definitions: { objects: [plain('part', fields)] } });
    const old = await node({ price: number });
    await create(old, 'part', { id: 'a', price: 1 });
    const next = await node({ cost: { ...number, renamedFrom: 'price' }, price: number });
    ok(await old.get(`/meta/object/part?minSeq=${(await next.head()).seq}`));
    await create(old, 'part', { id: 'b', price: 2 });
    await create(next, 'part', { id: 'c', cost: 3, price: 30 });
    const prices = async (api) => (await rows(api, 'part')).map(({ price }) => price);
    const [back, later] = [await node({ price: number }), await node({ cost: number, price: number })];
    expect(await Promise.all([old, next, back, later].map(prices))).toEqual([
      [1, 2, 3],
      [null, null, 30],
      [1, 2, 3],
      [null, null, 30],
    ]);
  });
});

it('lists and removes organizations from the command line', async () => {
  const api = await sandbox.start();
  await api.inOrganization('north').save('page', page('ours'));
  const run = (...args) => sandbox.cli(['organization', ...args], api);
  expect((await run('list')).stdout).toMatch(/north +1 +0/);
  expect(await run('remove', 'north')).toMatchObject({ status: 1, stdout: expect.stringContaining('Add --force') });
  expect((await run('remove', 'north', '--force')).stdout).toContain('Removed 1 item, 0 drafts');
  expect(JSON.parse((await run('list', '--json')).stdout).total).toBe(0);
});
