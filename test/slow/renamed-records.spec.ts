import { datasource, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { type Server, useSandbox } from '../support/server';
import { onPostgres, onSqlite } from '../records/external-databases';
import { RECORD_STORES } from '../records/stores';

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

    it('of a deleted object return after a rename onto its name is reverted', async () => {
      for (const name of ['older', 'newer']) {
        await define(name, { body: text });
        await create(name, { body: name });
      }
      ok(await api.delete('/meta/object/older'));
      ok(await api.post(`/log/${(await rename('newer', { to: 'older' })).seq}/revert`, {}));
      ok(await api.post('/meta/object/older/rollback', { toVersion: 1 }));
      expect([await rows('older'), await rows('newer')]).toMatchObject([[{ body: 'older' }], [{ body: 'newer' }]]);
    });

    it('are not replaced unseen by a rollback that takes their name back', async () => {
      await define('fee', { cost: number });
      await rename('fee', { field: 'cost', to: 'price' });
      await define('fee', { price: number, cost: number });
      await api.save('dataset', {
        name: 'fees',
        label: 'Fees',
        object: 'fee',
        dimensions: [],
        measures: [{ name: 'sum', aggregate: 'sum', field: 'cost' }],
      });
      const rollback = () => api.post('/meta/object/fee/rollback', { toVersion: 1 });
      const refused = await rollback();
      expect(outcome(refused)).toBe('409 ITEM_IN_USE');
      expect(refused.body.issues).toMatchObject([{ rule: 'name-replaced', item: { type: 'dataset', name: 'fees' } }]);
      ok(await api.delete('/meta/dataset/fees'));
      expect(ok(await rollback()).advisories).toMatchObject([{ rule: 'destructive-change', path: 'fields.cost' }]);
    });

    describe('in a change', () => {
      const open = async (name) => {
        ok(await api.post('/changes', { name }));
        const post = async (path, body) => ok(await api.post(`/meta/object/${path}?change=${name}`, body));
        const merge = (query = '') => api.post(`/changes/${name}/merge${query}`, {});
        return { post, merge, query: `?change=${name}&force=true` };
      };

      it('come back with a rollback, though they were removed or their name was taken', async () => {
        await define('form', { a: text, b: text, c: text });
        await create('form', { a: 'A', b: 'B', c: 'C' });
        await rename('form', { field: 'c', to: 'd' });
        await define('form', { a: text });
        await rename('form', { field: 'a', to: 'b' });
        await rename('form', { to: 'sheet' });
        ok(await api.delete('/meta/object/sheet'));
        const change = await open('back');
        await change.post('sheet/rollback', { toVersion: 1 });
        await change.post('form/rename', { field: 'c', to: 'e' });
        await api.restart();
        ok(await change.merge());
        await define('form', { a: text, b: text, c: text, d: text, e: text });
        await define('sheet', { a: text });
        expect([await rows('form'), await rows('sheet')]).toMatchObject([
          [{ a: 'A', b: 'B', c: null, d: null, e: 'C' }],
          [],
        ]);
      });

      it('are not taken from a field that shows them by the time of the merge', async () => {
        await define('card', { a: text, z: text });
        await rename('card', { field: 'a', to: 'b' });
        await define('card', { z: text });
        const change = await open('late');
        await change.post('card/rollback', { toVersion: 1 });
        await define('card', { z: text, b: text });
        expect((await change.merge()).body.issues).toMatchObject([{ rule: 'rename-stale' }]);
      });

      it('take the name of a field that the change removes, which needs force', async () => {
        await define('bill', { old: text, fresh: text });
        await create('bill', { old: 'O', fresh: 'F' });
        const change = await open('fold');
        await api.save('object', { name: 'bill', fields: { fresh: text } }, change.query);
        await change.post('bill/rename', { field: 'fresh', to: 'old' });
        expect(outcome(await change.merge())).toBe('409 DESTRUCTIVE_CHANGE');
        ok(await change.merge('?force=true'));
        expect(await rows('bill')).toMatchObject([{ old: 'F' }]);
      });

      it('are not mistaken for a newcomer of the same name', async () => {
        await define('tag', { a: text });
        const change = await open('mistaken');
        await change.post('tag/rename', { field: 'a', to: 'b' });
        await rename('tag', { field: 'a', to: 'c' });
        await define('tag', { c: text, a: text });
        expect((await change.merge()).body.issues).toMatchObject([{ rule: 'rename-stale' }]);
      });

      it('stay under the old name if the renamed object is then deleted', async () => {
        await define('slip', { a: text });
        await create('slip', { a: 'A' });
        const change = await open('gone');
        await change.post('slip/rename', { to: 'chit' });
        ok(await api.delete('/meta/object/chit?change=gone'));
        expect(ok(await change.merge()).changes).toEqual([{ type: 'object', name: 'slip', action: 'delete' }]);
        ok(await api.post('/meta/object/slip/rollback', { toVersion: 1 }));
        expect(await rows('slip')).toMatchObject([{ a: 'A' }]);
      });
    });

    it('are not touched by the keys of a newcomer in the same bundle', async () => {
      await define('box', { a: text });
      await create('box', { a: 'A' });
      const objects = [
        { name: 'crate', renamedFrom: 'box', fields: { a: text } },
        { name: 'box', fields: { b: { ...text, renamedFrom: 'a' } } },
      ];
      ok(await api.post('/apply', { objects }));
      expect([await rows('crate'), await rows('box')]).toMatchObject([[{ a: 'A' }], []]);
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

  await api.save('object', { name: 'part', fields: { size: number } });
  await renameOn(api, 'object/part', { to: 'portion' });
  await api.restart(coded('part', { cost: number }));
  expect(await rowsOn(api, 'part')).toMatchObject([{ cost: 1 }, { cost: 2 }]);
});
