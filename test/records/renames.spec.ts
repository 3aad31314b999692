import { datasource, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { type Server, useSandbox } from '../support/server';
import { onPostgres, onSqlite } from './external-databases';
import { RECORD_STORES } from './stores';

const sandbox = useSandbox(afterAll);
const number = { type: 'number' };
const renameOn = async (api, item, body) => ok(await api.post(`/meta/${item}/rename`, body));
const rowsOn = async (api, name) => ok(await api.get(`/data/${name}?sort=id`)).records;

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`renamed records on ${store}`, () => {
    let api: Server;
    const define = (name, fields, more = {}) => api.save('object', { name, fields, ...more }, '?force=true');
    const create = async (name, record) => ok(await api.post(`/data/${name}`, record)).record;
    const rename = (name, body) => renameOn(api, `object/${name}`, body);
    const rows = (name) => rowsOn(api, name);

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
    });

    it('keep their lookups, counters, uniqueness and secrets', async () => {
      await define('client', {
        code: { ...text, unique: true },
        serial: { type: 'autonumber' },
        key: { type: 'secret' },
      });
      await define('job', { client: { type: 'master_detail', reference: 'client' } });
      await create('client', { id: 'a', code: 'A', key: 'hush' });
      await create('job', { id: 'j', client: 'a' });
      for (const [field, to] of [
        ['code', 'tag'],
        ['serial', 'position'],
        ['key', 'token'],
      ])
        await rename('client', { field, to });
      await rename('client', { to: 'customer' });
      await rename('job', { field: 'client', to: 'customer' });
      await api.restart();

      expect(await rows('customer')).toMatchObject([{ tag: 'A', position: '1', token: '••••••••' }]);
      expect(await create('customer', { tag: 'B' })).toMatchObject({ position: '2' });
      expect(outcome(await api.post('/data/customer', { tag: 'A' }))).toBe('409 UNIQUE_VIOLATION');
      expect((await api.get('/data/client')).body.renamedTo).toBe('customer');
      expect(await rows('job')).toMatchObject([{ customer: 'a' }]);
      ok(await api.delete('/data/customer/a'));
      expect(await rows('job')).toEqual([]);
    });

    it('start empty under a name that was given up, and swap through a third', async () => {
      await define('pair', { left: text, right: text });
      await create('pair', { left: 'L', right: 'R' });
      for (const [field, to] of [
        ['left', 'spare'],
        ['right', 'left'],
        ['spare', 'right'],
      ])
        await rename('pair', { field, to });
      await rename('pair', { to: 'couple' });
      await define('couple', { right: text, left: text, spare: text });
      await define('pair', { left: text });
      expect([await rows('couple'), await rows('pair')]).toMatchObject([[{ left: 'R', right: 'L', spare: null }], []]);
    });

    it('all show under the old names after a rollback', async () => {
      await define('note', { body: text });
      await define('pin', { note: lookup('note') });
      await create('note', { id: 'a', body: 'before' });
      await rename('note', { field: 'body', to: 'words' });
      await rename('note', { to: 'memo' });
      await create('memo', { id: 'b', words: 'after' });
      await create('pin', { note: 'b' });
      ok(await api.post('/meta/object/memo/rollback', { toVersion: 1 }));
      expect([await rows('note'), await rows('pin')]).toMatchObject([
        [{ body: 'before' }, { body: 'after' }],
        [{ note: 'b' }],
      ]);
    });

    it('lose no write that races a rename', async () => {
      await define('tally', { v0: number });
      const accepted = [];
      for (let n = 0; n < 10; n++) {
        const write = async (field, at) => {
          const value = n * 10 + at;
          if ((await api.post('/data/tally', { [field]: value })).status === 201) accepted.push(value);
        };
        const [field, to] = [`v${n}`, `v${n + 1}`];
        await Promise.all([write(field, 0), rename('tally', { field, to }), write(field, 1), write(to, 2)]);
        await write(to, 3);
      }
      expect((await rows('tally')).map(({ v10 }) => v10).sort()).toEqual(accepted.sort());
    });

    it('are not counted as affected, and follow their datasource', async () => {
      ok(await api.post('/datasources', datasource('scratch')));
      await define('jot', { title: text }, { datasource: 'scratch' });
      await create('jot', { title: 'kept' });
      for (const body of [{ to: 'scribble' }, { field: 'title', to: 'head' }])
        expect(ok(await api.post('/meta/object/jot/rename?dryRun=true', body)).advisories).toBeUndefined();
      await renameOn(api, 'datasource/scratch', { to: 'pad' });
      expect(await rows('jot')).toMatchObject([{ title: 'kept' }]);
      expect((await api.get('/datasources/scratch')).body.renamedTo).toBe('pad');
    });
  });
}

for (const [store, open, available] of [
  ['SQLite', onSqlite, true],
  ['PostgreSQL', onPostgres, sharedPostgres],
] as const) {
  describeIf(available)(`a renamed external object on ${store}`, () => {
    it('keeps its table and its columns, and is as it was after the inverse', async () => {
      const { api } = await open(
        sandbox,
        `create table bolt (id int primary key, "Size" int, grade text); insert into bolt values (1, 8, 'A')`,
        ['bolt'],
      );
      const before = await api.read('object', 'bolt');
      const renames = [
        ['size', 'width'],
        ['grade', 'class'],
      ];
      for (const [field, to] of renames) await renameOn(api, 'object/bolt', { field, to });
      await renameOn(api, 'object/bolt', { to: 'screw' });
      await renameOn(api, `datasource/${before.datasource}`, { to: 'depot' });
      await api.restart();
      expect(await rowsOn(api, 'screw')).toMatchObject([{ width: 8, class: 'A' }]);

      await renameOn(api, 'datasource/depot', { to: before.datasource });
      await renameOn(api, 'object/screw', { to: 'bolt' });
      for (const [to, field] of renames) await renameOn(api, 'object/bolt', { field, to });
      expect(await api.read('object', 'bolt')).toEqual(before);
    });
  });
}

it('follow renames in code, through a rolling deployment and back', async () => {
  const coded = (name, fields, more = {}) => ({
    definitions: sandbox.folder({ [`${name}.object.json`]: { name, fields, ...more } }),
  });
  const api = await sandbox.start(coded('part', { cost: number }));
  ok(await api.post('/data/part', { id: 'a', cost: 1 }));
  await api.save('object', { name: 'bin', fields: { part: lookup('part') } });
  ok(await api.post('/data/bin', { part: 'a' }));

  await api.restart(coded('piece', { price: { ...number, renamedFrom: 'cost' } }, { renamedFrom: 'part' }));
  ok(await api.post('/data/piece', { id: 'b', price: 2 }));
  expect((await api.get('/meta/diagnostics')).text).toContain('rename');
  await api.restart(coded('part', { cost: number }));
  expect(await rowsOn(api, 'part')).toMatchObject([{ cost: 1 }, { cost: 2 }]);

  await api.restart(coded('piece', { price: number }));
  await renameOn(api, 'object/part', { to: 'piece' });
  expect([await rowsOn(api, 'piece'), await rowsOn(api, 'bin')]).toMatchObject([
    [{ price: 1 }, { price: 2 }],
    [{ part: 'a' }],
  ]);
});
