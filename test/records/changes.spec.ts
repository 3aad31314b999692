import { choice, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import type { Server } from '../support/server';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const number = { type: 'number' };
const master = (reference) => ({ type: 'master_detail', reference });

const range = (length, make) => Array.from({ length }, (_, n) => make(n));

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`records on ${store}`, () => {
    let api: Server;
    const define = (name, fields, more = {}) => api.save('object', { name, fields, ...more }, '?force=true');
    const fill = async (name, records) => ok(await api.post(`/data/${name}/createMany`, records)).records;
    const read = async (name, id) => ok(await api.get(`/data/${name}/${id}`)).record;
    const idsWhere = async (name, where) =>
      ok(await api.post(`/data/${name}/query`, { where })).records.map(({ id }) => id);

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
    });

    it('lose no write to a delete that races it', async () => {
      await define('team', {});
      await define('member', { team: { ...lookup('team'), deleteBehavior: 'restrict' } });
      await define('task', { team: master('team') });
      await define('post', { teams: { ...lookup('team'), multiple: true } });
      for (let n = 0; n < 15; n++) {
        const [a, b, c, d, e] = (
          await fill(
            'team',
            range(5, () => ({})),
          )
        ).map(({ id }) => id);
        const [[task], [post]] = [await fill('task', [{ team: b }]), await fill('post', [{ teams: [d] }])];
        const [joined, first, moved, second, tagged, third] = await Promise.all([
          api.post('/data/member', { team: a }),
          api.delete(`/data/team/${a}`),
          api.patch(`/data/task/${task.id}`, { team: c }),
          api.delete(`/data/team/${b}`),
          api.patch(`/data/post/${post.id}`, { teams: [e] }),
          api.delete(`/data/team/${d}`),
        ]);
        expect(['201 409 DELETE_RESTRICTED', '400 VALIDATION_FAILED 200']).toContain(
          `${outcome(joined)} ${outcome(first)}`,
        );
        expect([second, tagged, third].map(outcome)).toEqual(['200', '200', '200']);
        expect(outcome(await api.get(`/data/task/${task.id}`))).toBe(outcome(moved));
        expect((await read('post', post.id)).teams).toEqual([e]);
      }
    });

    it('keep the ids of each object that a lookup has named apart', async () => {
      for (const name of ['supplier', 'client']) await define(name, {}).then(() => fill(name, [{ id: '1' }]));
      await define('contract', { party: master('supplier') });
      await fill('contract', [{ id: 'c', party: '1' }]);
      expect((await define('contract', { party: master('client') })).advisories).toMatchObject([
        { rule: 'values-hidden' },
      ]);
      ok(await api.delete('/data/client/1'));
      expect((await read('contract', 'c')).party).toBeNull();
      await define('contract', { party: master('supplier') });
      expect((await read('contract', 'c')).party).toBe('1');
    });

    it('are counted by a dry run and a plan, for those who may read them', async () => {
      const lead = (more) => ({ name: 'lead', fields: { stage: choice('new', 'lost'), code: text, ...more } });
      const counts = (findings = []) =>
        findings.filter(({ rule }) => rule === 'records-affected').map(({ path, count }) => `${path} ${count}`);
      const trying = async (more, client = api, query = '&force=true') => {
        const { body } = await client.trySave('object', lead(more), `?dryRun=true${query}`);
        return counts(body.advisories ?? body.issues);
      };
      await api.save('object', lead({ old: text }));
      await fill('lead', [
        { stage: 'lost', code: 'a', old: 'x' },
        { stage: 'lost', code: 'a' },
        { code: '' },
        { code: '' },
        {},
      ]);
      await api.save('object', lead({}), '?force=true');
      expect(await trying({ stage: choice('new') })).toEqual(['fields.stage.options 2']);
      expect(await trying({ code: { ...text, required: true, unique: true } })).toEqual([
        'fields.code.required 3',
        'fields.code.unique 2',
      ]);
      expect(await trying({ code: number }, api, '')).toEqual(['fields.code 2']);
      expect(await trying({ old: text })).toEqual(['fields.old 1']);
      expect(counts(ok(await api.post('/plan', { objects: [lead({ code: undefined })] })).findings)).toEqual([
        'fields.code 2',
      ]);
      expect(counts(ok(await api.delete('/meta/object/lead?dryRun=true')).advisories)).toEqual([' 5']);
      expect(await trying({ code: number }, (await api.withRoles('lead', ['publisher'])) as Server)).toEqual([]);
    });

    it('can be sent back whole after any rule was added', async () => {
      await define('draft', { title: text, code: text, size: number, stage: choice('a', 'b'), owner: text });
      const [old] = await fill(
        'draft',
        range(2, () => ({ code: 'same', size: 99, stage: 'b', owner: 'nobody' })),
      );
      await define('draft', {
        title: text,
        code: { ...text, unique: true },
        size: { ...number, max: 9 },
        stage: choice('a'),
        owner: lookup('draft'),
        due: { ...text, required: true },
      });
      const current = await read('draft', old.id);
      expect(ok(await api.patch(`/data/draft/${old.id}`, { ...current, title: 'new' })).record).toMatchObject({
        title: 'new',
        size: 99,
        owner: 'nobody',
      });
      expect(outcome(await api.patch(`/data/draft/${old.id}`, { ...current, size: 98 }))).toBe('400 VALIDATION_FAILED');
    });

    it('treat blanks, times of day, taken numbers and lists of numbers as people do', async () => {
      const unique = (type) => ({ type, unique: true });
      const fields = {
        handle: unique('text'),
        slot: unique('time'),
        floors: { ...choice(1, 2, 10), type: 'multiselect' },
      };
      await define('room', { ...fields, number: text });
      await fill('room', [
        { id: 'a', handle: '', slot: '09:30', number: '1', floors: [1, 2] },
        { id: 'b', handle: '', number: '2', floors: [10] },
      ]);
      expect(outcome(await api.post('/data/room', { slot: '09:30:00' }))).toBe('409 UNIQUE_VIOLATION');
      expect([
        await idsWhere('room', { slot: '09:30:00' }),
        await idsWhere('room', { slot: { $lt: '09:30:00' } }),
        await idsWhere('room', { floors: { $contains: 1 } }),
      ]).toEqual([['a'], [], ['a']]);
      await define('room', { ...fields, number: unique('autonumber') });
      expect((await fill('room', [{}, {}])).map((room) => room.number)).toEqual(['3', '4']);
    });

    it('come in pages that are cut by their size', async () => {
      await define('scan', { photo: { type: 'image' } });
      for (let n = 0; n < 2; n++)
        await fill(
          'scan',
          range(3, () => ({ photo: 'A'.repeat(3 * 2 ** 20) })),
        );
      const pages = [ok(await api.get('/data/scan')), ok(await api.get('/data/scan?skip=3'))];
      expect(pages.map(({ records, total, hasMore }) => [records.length, total, hasMore])).toEqual([
        [3, 6, true],
        [3, 6, false],
      ]);
    });

    it('serve every one of many writers of a unique field', async () => {
      await define('badge', { code: { ...text, unique: true } });
      const replies = await Promise.all(range(120, (n) => api.post('/data/badge', { code: `c${n % 60}` })));
      expect(replies.map(outcome).sort()).toEqual([
        ...range(60, () => '201'),
        ...range(60, () => '409 UNIQUE_VIOLATION'),
      ]);
    });

    it('can have as many fields as the limit says', async () => {
      await define('wide', Object.fromEntries(range(1500, (n) => [`f${n}`, text])));
      await fill('wide', [{ f1499: 'last' }]);
      expect(ok(await api.get('/data/wide')).records[0].f1499).toBe('last');
    });
  });
}

it('says so when a dry run cannot count, and never lets a save wait for that', async () => {
  const api = await sandbox.start();
  await api.save('datasource', {
    name: 'away',
    driver: 'postgres',
    config: { host: '127.0.0.1', port: 1, database: 'none' },
  });
  const deal = { name: 'deal', datasource: 'away', fields: {} };
  expect((await api.save('object', deal, '?dryRun=true')).advisories).toMatchObject([
    { message: expect.stringContaining('not counted') },
  ]);
  expect((await api.save('object', deal)).advisories).toBeUndefined();
});
