import { randomBytes } from 'node:crypto';
import { FIELD_TYPES } from '@metaledger/model';
import { lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { newDatabase, POSTGRES_PASSWORD, sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import type { Server } from '../support/server';

const sandbox = useNodes(afterAll);

const DRIVERS = [
  { driver: 'memory', available: true, settings: async () => ({ config: {} }) },
  { driver: 'sqlite', available: true, settings: async () => ({ config: { filename: 'nested/records.db' } }) },
  {
    driver: 'postgres',
    available: sharedPostgres,
    settings: async () => ({
      config: { url: (await newDatabase()).replace(`:${POSTGRES_PASSWORD}`, ''), schema: 'our app' },
      secret: POSTGRES_PASSWORD,
    }),
  },
];

const AWKWARD = `'); drop table x; -- %_ "é" 😀`;
const options = ['a', 'b'].map((value) => ({ value, label: value }));
const each = (types, value) => Object.fromEntries(types.split(' ').map((type) => [type, value]));

const VALUES = {
  ...each('text textarea phone markdown html richtext code color signature qrcode user', AWKWARD),
  ...each('number currency percent rating slider progress', 0.1 + 0.2),
  ...each('select radio', 'b'),
  ...each('multiselect checkboxes tags', ['b', 'a']),
  ...each('composite record location address image file', { z: 1, a: [null, '\u0000'] }),
  ...each('avatar video audio json', '123'),
  ...{
    email: "o'neil@example.test",
    url: 'https://example.test/a%20b?c=d',
    boolean: true,
    toggle: false,
    date: '2026-03-01',
    datetime: '2026-03-01T09:30:00.123Z',
    time: '09:30',
    repeater: [{ a: 1 }],
    vector: [1e-300, 2],
  },
};

for (const { driver, available, settings } of DRIVERS) {
  describeIf(available)(`records on ${driver}`, () => {
    let api: Server;
    const define = (name, fields, more = {}) =>
      api.save('object', { name, datasource: 'store', fields, ...more }, '?force=true');
    const create = async (name, record) => ok(await api.post(`/data/${name}`, record)).record;
    const read = async (name, id) => ok(await api.get(`/data/${name}/${id}`)).record;

    beforeAll(async () => {
      api = await sandbox.start();
      ok(await api.post('/datasources', { name: 'store', driver, ...(await settings()) }));
    });

    it('round-trip in every field type, with passwords and secrets concealed', async () => {
      await define('target', {});
      const { id: target } = await create('target', {});
      const extras = {
        lookup: { reference: 'target' },
        master_detail: { reference: 'target' },
        tree: { reference: 'target' },
        ...each('select radio multiselect checkboxes', { options }),
      };
      await define('zoo', Object.fromEntries(FIELD_TYPES.map((type) => [type, { type, ...extras[type] }])));
      const sent = { ...VALUES, ...each('lookup master_detail tree', target) };
      const created = await create('zoo', { ...sent, password: 'marker', secret: 'marker' });
      const found = await read('zoo', created.id);
      expect(found).toEqual(created);
      expect(JSON.stringify(Object.keys(sent).map((key) => found[key]))).toBe(JSON.stringify(Object.values(sent)));
      expect(found).toMatchObject({ password: '••••••••', secret: '••••••••', autonumber: '1', created_by: 'admin' });
      expect(FIELD_TYPES.filter((type) => !(type in found))).toEqual([]);
      expect(ok(await api.patch(`/data/zoo/${found.id}`, found)).record).toEqual({
        ...found,
        updated_at: expect.any(String),
      });
      expect(outcome(await api.post('/data/zoo/query', { where: { password: { $startsWith: 's' } } }))).toBe(
        '400 INVALID_FILTER',
      );
    });

    it('are validated, naming each field, and a batch is all or nothing', async () => {
      const fields = {
        title: { type: 'text', required: true, maxLength: 3 },
        qty: { type: 'number', min: 1 },
        kind: { type: 'select', options, defaultValue: 'a' },
        day: { type: 'date' },
        parent: lookup('checked'),
      };
      await define('checked', fields);
      const problems = async (record) =>
        (await api.post('/data/checked', record)).body.fields.map(({ field, code }) => `${field} ${code}`);
      expect(await problems({ qty: 0, kind: 'c', day: '2026-02-30', parent: 'nobody' })).toEqual([
        'title required',
        'qty min_value',
        'kind invalid_option',
        'day invalid_type',
        'parent reference_not_found',
      ]);
      expect([
        await problems({ title: 'four' }),
        await problems({ title: '\0' }),
        await problems({ title: 'a', qyt: 1 }),
      ]).toEqual([['title max_length'], ['title invalid_text'], ['qyt unknown_field']]);
      expect(
        outcome(
          await api.post('/data/checked/createMany', [
            { id: 'x', title: 'a' },
            { id: 'x', title: 'b' },
          ]),
        ),
      ).toBe('409 UNIQUE_VIOLATION');
      expect(ok(await api.get('/data/checked')).total).toBe(0);
      expect(await create('checked', { title: '😀😀😀' })).toMatchObject({ kind: 'a', qty: null });
    });

    it('stay unique under a race, for as long as the definition says so', async () => {
      await define(
        'coded',
        { code: { type: 'text', unique: true }, a: text, b: text },
        { indexes: [{ fields: ['a', 'b'], unique: true }] },
      );
      const racers = await Promise.all([1, 2, 3, 4, 5].map(() => api.post('/data/coded', { code: 'same' })));
      expect(racers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409, 409]);
      await create('coded', { a: '1', b: '1' });
      const { id } = await create('coded', { a: '1' });
      expect(outcome(await api.patch(`/data/coded/${id}`, { b: '1' }))).toBe('409 UNIQUE_VIOLATION');
      expect((await read('coded', id)).b).toBeNull();
      await define('coded', { code: text });
      expect((await create('coded', { code: 'same' })).code).toBe('same');
    });

    it('are filtered, sorted and paged alike', async () => {
      await define('sorted', {
        title: text,
        qty: { type: 'number' },
        done: { type: 'boolean' },
        at: { type: 'datetime' },
        tags: { type: 'tags' },
      });
      const rows = [
        { title: 'a', qty: 2, done: true, tags: ['x', 'yy'] },
        { title: 'B', qty: 10, at: '2026-01-01T01:00:00+02:00' },
        { title: '100%_', tags: ['y'] },
      ];
      ok(await api.post('/data/sorted/createMany', rows));
      const titles = async (query) =>
        ok(await api.get(`/data/sorted?${query}`))
          .records.map(({ title }) => title)
          .join();
      const where = (filter) => `filter=${encodeURIComponent(JSON.stringify(filter))}`;
      const expected = [
        ['', 'a,B,100%_'],
        ['sort=title', '100%_,B,a'],
        ['sort=qty', '100%_,a,B'],
        ['sort=-qty&top=1&skip=1', 'a'],
        ['qty=10', 'B'],
        ['done=true', 'a'],
        [where({ qty: { $ne: 2 } }), 'B,100%_'],
        [where({ qty: { $in: [2, null] } }), 'a,100%_'],
        [where({ $not: { qty: { $gte: 3 } }, title: { $nin: [] } }), 'a,100%_'],
        [where({ title: { $contains: '%_' } }), '100%_'],
        [where({ title: { $startsWith: 'b' } }), ''],
        [where({ tags: { $contains: 'y' } }), '100%_'],
        [where({ at: { $lt: '2026-01-01' } }), 'B'],
        [where(['or', ['qty', '>', 5], ['and', ['title', '=', 'a'], ['done', '!=', false]]]), 'a,B'],
      ];
      for (const [query, found] of expected) expect([query, await titles(query)]).toEqual([query, found]);
      expect(ok(await api.get('/data/sorted?top=1&select=qty'))).toEqual({
        object: 'sorted',
        records: [{ id: expect.any(String), qty: 2 }],
        total: 3,
        hasMore: true,
      });
      const wrong = [
        where({ qty: 'many' }),
        where({ qty: { $like: 1 } }),
        'filter={',
        'nothing=1',
        'sort=nothing',
        'sort=qty%20up',
      ];
      expect(await Promise.all(wrong.map(async (query) => (await api.get(`/data/sorted?${query}`)).body.code))).toEqual(
        [...Array(3).fill('INVALID_FILTER'), 'INVALID_FIELD', 'INVALID_SORT', 'INVALID_SORT'],
      );
    });

    it("get a retyped or removed field's values back with a rollback", async () => {
      await define('retyped', { size: text, gone: { type: 'number' }, day: { type: 'date' } });
      const { id } = await create('retyped', { size: 'large', gone: 7, day: '2026-03-01' });
      await define('retyped', { size: { type: 'number' }, day: { type: 'datetime' } });
      expect(await read('retyped', id)).toMatchObject({ size: null, day: '2026-03-01T00:00:00.000Z' });
      ok(await api.patch(`/data/retyped/${id}`, { size: 42 }));
      ok(await api.post('/meta/object/retyped/rollback', { toVersion: 1 }));
      expect(await read('retyped', id)).toMatchObject({ size: 'large', gone: 7, day: '2026-03-01' });
    });

    it('match a date by its day, though it was stored as a time', async () => {
      await define('dated', { day: { type: 'datetime' } });
      await create('dated', { day: '2026-03-01T10:00:00Z' });
      await define('dated', { day: { type: 'date', unique: true } });
      const totals = ['$eq', '$gt', '$lte'].map(
        async (operator) =>
          ok(await api.post('/data/dated/query', { where: { day: { [operator]: '2026-03-01' } } })).total,
      );
      expect(await Promise.all(totals)).toEqual([1, 0, 1]);
      const tooLate = { day: { $lt: '9999-12-31T23:59:59-05:00' } };
      await define('timed', { day: { type: 'datetime' } });
      expect(outcome(await api.post('/data/timed/query', { where: tooLate }))).toBe('400 INVALID_FILTER');
      expect(outcome(await api.post('/data/dated', { day: '2026-03-01' }))).toBe('409 UNIQUE_VIOLATION');
    });

    it('take long texts under an index, whichever came first', async () => {
      const long = randomBytes(6000).toString('base64');
      await define('long', { early: text, late: { type: 'textarea', unique: true } });
      const { id } = await create('long', { early: long, late: long });
      await define('long', { early: text, late: { type: 'textarea' } }, { indexes: [{ fields: ['early'] }] });
      expect((await read('long', id)).early).toBe(long);
      expect((await api.post('/data/long', { id })).body).toMatchObject({
        code: 'UNIQUE_VIOLATION',
        fields: [{ field: 'id' }],
      });
    });

    it('keep long and reserved names apart', async () => {
      const [one, two] = ['one', 'two'].map((end) => `${'n'.repeat(100)}_${end}`);
      const record = { [one]: '1', [two]: '2', xmin: '3', select: '4', c0: '5', constructor: '6' };
      for (const name of [one, two])
        await define(name, Object.fromEntries(Object.keys(record).map((key) => [key, text])));
      expect(await create(one, record)).toMatchObject(record);
      expect([ok(await api.get(`/data/${one}?sort=c0`)).total, ok(await api.get(`/data/${two}`)).total]).toEqual([
        1, 0,
      ]);
    });

    it("follow each lookup's deleteBehavior, across datasources", async () => {
      await define('parent', {});
      await define('child', { of: { type: 'master_detail', reference: 'parent' } });
      await define(
        'note',
        { about: lookup('child'), also: { ...lookup('parent'), multiple: true } },
        { datasource: 'default' },
      );
      await define('contract', { with: { ...lookup('child'), deleteBehavior: 'restrict' } });
      const [{ id: parent }, { id: other }] = [await create('parent', {}), await create('parent', {})];
      const { id: child } = await create('child', { of: parent });
      const [note, contract] = [
        await create('note', { about: child, also: [parent, other] }),
        await create('contract', { with: child }),
      ];
      expect(outcome(await api.delete(`/data/parent/${parent}`))).toBe('409 DELETE_RESTRICTED');
      expect(await read('note', note.id)).toEqual(note);
      ok(await api.delete(`/data/contract/${contract.id}`));
      ok(await api.delete(`/data/parent/${parent}`));
      expect(outcome(await api.get(`/data/child/${child}`))).toBe('404 RECORD_NOT_FOUND');
      expect(await read('note', note.id)).toMatchObject({ about: null, also: [other] });
    });
  });
}
