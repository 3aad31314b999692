import { choice, lookup, script, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import type { Server } from '../support/server';
import { onPostgres, onSqlite } from './external-databases';
import { create, fromNewTo, number, ofTenants, plain, renameField, rows, rules } from './shapes';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const patchIf = (api, route, version, body) => api.request('PATCH', route, body, { 'if-match': version });
const flaws = ({ body }) => body.fields?.map(({ field, code }) => `${field} ${code}`);

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`writes on ${store}`, () => {
    let api: Server;
    const define = async (...objects) => ok(await api.post('/apply?force=true', { objects }));
    const titles = async (name, client = api) => (await rows(client, name)).map(({ title }) => title);

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
    });

    it('refuse a stale version, whatever changed the record', async () => {
      await define(plain('desk', { title: text }), plain('lamp', { title: text, desk: lookup('desk') }));
      await create(api, 'desk', { id: 'd' });
      ok(await api.post('/data/lamp?migrate=true', { id: 'l', desk: 'd', updated_at: '2999-01-01T00:00:00Z' }));
      const etag = (await api.get('/data/lamp/l')).headers.get('etag');
      const edited = await patchIf(api, '/data/lamp/l', etag, { title: 'Mine' });
      expect(ok(edited).record.updated_at).toBe('2999-01-01T00:00:00.001Z');
      expect(edited.headers.get('etag')).toBe((await api.get('/data/lamp/l')).headers.get('etag'));
      expect(outcome(await patchIf(api, '/data/lamp/l', etag, { title: 'Stale' }))).toBe('409 CONCURRENT_UPDATE');
      expect(outcome(await api.delete('/data/desk/d', { 'if-match': '2020-01-01T00:00:00Z' }))).toBe(
        '409 CONCURRENT_UPDATE',
      );
      ok(await api.delete('/data/desk/d', { 'if-match': '*' }));
      expect(outcome(await api.delete('/data/lamp/l', { 'if-match': edited.body.version }))).toBe(
        '409 CONCURRENT_UPDATE',
      );
      ok(await api.patch('/data/lamp/l?migrate=true', { updated_at: '2999-01-01T00:00:00Z' }));
      ok(await api.delete('/data/lamp/l', { 'if-match': '2999-01-01T02:00:00.003+02:00' }));
    });

    it('hold rules on both sides of a lookup against a batch and against two nodes', async () => {
      const taken = { type: 'summary', summaryOperations: { object: 'booking', field: 'people', function: 'sum' } };
      await define(
        plain('course', { seats: number, taken }, { validations: [script('record.taken > record.seats')] }),
        plain(
          'booking',
          { course: { type: 'master_detail', reference: 'course' }, people: number },
          { validations: [script('parent.taken + record.people > parent.seats')] },
        ),
      );
      const { id } = await create(api, 'course', { seats: 10 });
      const bookings = [4, 6, 1].map((people) => ({ course: id, people }));
      expect((await api.post('/data/booking/createMany', bookings)).body).toMatchObject({
        code: 'VALIDATION_FAILED',
        index: 2,
      });
      const operations = bookings.map((data) => ({ object: 'booking', data }));
      expect((await api.post('/batch', { operations })).body).toMatchObject({ code: 'VALIDATION_FAILED', index: 2 });
      const other = store === 'SQLite' ? api : await sandbox.start(api.options);
      for (let round = 0; round < 8; round++) {
        const course = (await create(api, 'course', { seats: 10 })).id;
        const replies = await Promise.all([
          api.post('/data/booking', { course, people: 6 }),
          other.post('/data/booking', { course, people: 6 }),
          other.patch(`/data/course/${course}`, { seats: 5 }),
        ]);
        expect(replies.filter(({ status }) => status < 300)).toHaveLength(1);
      }
    });

    it('say what became of each row of a batch', async () => {
      await define(plain('task', { title: { ...text, required: true }, code: { ...text, externalId: true } }));
      ok(
        await api.post(
          '/data/task/createMany',
          ['a', 'b', 'c'].map((id) => ({ id, title: id })),
        ),
      );
      const updating = async (title, options?) => {
        const records = [
          { id: 'a', data: { title } },
          { id: 'b', data: { title: null } },
          { id: 'c', data: { title } },
        ];
        const { results } = ok(await api.post('/data/task/updateMany', { records, options }));
        return [results.map(({ errors }) => errors?.[0].code ?? 'ok').join(), (await titles('task')).join()];
      };
      expect(await updating('x', { atomic: true })).toEqual(['ROLLED_BACK,VALIDATION_FAILED,NOT_ATTEMPTED', 'a,b,c']);
      expect(await updating('y')).toEqual(['ok,VALIDATION_FAILED,NOT_ATTEMPTED', 'y,b,c']);
      expect(await updating('z', { continueOnError: true })).toEqual(['ok,VALIDATION_FAILED,ok', 'z,b,z']);
      expect(
        ok(await api.post('/data/task/deleteMany', { ids: ['a', 'none'], options: { atomic: true } })),
      ).toMatchObject({ success: false, failed: 2 });
      expect(ok(await api.post('/data/task/deleteMany', { ids: ['a', 'b'] }))).toMatchObject({
        success: true,
        succeeded: 2,
      });

      const upsert = (records) =>
        api.post('/data/task/batch', { operation: 'upsert', records, options: { atomic: true, returnRecords: true } });
      const twice = [
        { id: 'c', data: { code: 'C' } },
        { externalId: 'N', data: { title: 'new' } },
        { externalId: 'N', data: { title: 'newer' } },
      ];
      await Promise.all([upsert(twice), upsert(twice)]);
      expect((await rows(api, 'task')).map(({ code, title }) => `${code} ${title}`)).toEqual(['N newer', 'C z']);
    });

    it('make a batch across objects one transaction, with its cascades and its organizations', async () => {
      await api.save('datasource', { name: 'far', driver: 'memory', config: {} });
      await define(
        ofTenants('order', { title: text }),
        ofTenants('item', { title: text, order: { type: 'master_detail', reference: 'order' } }),
        plain('label', { order: lookup('order') }, { datasource: 'far' }),
      );
      const [north, south] = ['north', 'south'].map((id) => api.inOrganization(id));
      const batch = (client, ...operations) => client.post('/batch', { operations });
      const item = (order) => ({ object: 'item', data: { title: 'Item', order } });
      const { results } = ok(await batch(north, { object: 'order', data: { title: 'Order' } }, item({ $ref: 0 })));
      const deletion = { object: 'order', action: 'delete', id: results[0].id };
      expect((await batch(north, deletion, item(results[0].id))).body).toMatchObject({
        code: 'VALIDATION_FAILED',
        index: 1,
      });
      expect((await batch(south, deletion)).body).toMatchObject({ code: 'RECORD_NOT_FOUND', index: 0 });
      expect((await batch(north, item({ $ref: 0 }))).body).toMatchObject({ code: 'VALIDATION_FAILED', index: 0 });
      expect((await batch(north, deletion, { object: 'label', data: {} })).body).toMatchObject({
        code: 'FORBIDDEN',
        index: 1,
      });
      expect((await batch(api, deletion, { object: 'label', data: {} })).body).toMatchObject({
        message: expect.stringMatching(/different datasources/),
        index: 1,
      });
      const label = await create(api, 'label', { order: results[0].id });
      expect((await batch(api, deletion)).body).toMatchObject({ code: 'DELETE_RESTRICTED', index: 0 });
      expect(await titles('item', north)).toEqual(['Item']);
      ok(await api.delete(`/data/label/${label.id}`));
      ok(await batch(api, deletion));
      expect(await titles('item', north)).toEqual([]);
    });

    it('let batches that name the same rows in any order all succeed', async () => {
      await define(plain('seat', { title: text }));
      const { records } = ok(await api.post('/data/seat/createMany', Array(20).fill({})));
      const sending = [0, 1, 2, 3, 4, 5].map((n) => {
        const rows = records.map(({ id }) => ({ id, data: { title: String(n) } }));
        return api.post('/data/seat/updateMany', { records: n % 2 ? rows.reverse() : rows, options: { atomic: true } });
      });
      expect((await Promise.all(sending)).map((reply) => ok(reply).succeeded)).toEqual(Array(6).fill(20));
      expect(new Set(await titles('seat')).size).toBe(1);
    });

    it('take a reference for an id alone, and a natural key within its organization', async () => {
      await define(
        ofTenants('login', { pin: { type: 'password' }, extra: { type: 'json' }, code: { ...text, externalId: true } }),
      );
      const batch = (data) =>
        api.inOrganization('north').post('/batch', {
          operations: [
            { object: 'login', data: {} },
            { object: 'login', data },
          ],
        });
      expect(flaws(await batch({ pin: { $ref: 0 } }))).toEqual(['pin invalid_type']);
      expect(ok(await batch({ extra: { $ref: 0 }, code: 'K' })).results[1].extra).toEqual({ $ref: 0 });
      const upsert = (row) => api.post('/data/login/batch', { operation: 'upsert', records: [row] });
      for (let run = 0; run < 2; run++)
        expect(ok(await upsert({ externalId: 'K', data: { organization_id: 'south' } })).success).toBe(true);
      expect(ok(await api.get('/data/login?code=K')).total).toBe(2);
      expect((await upsert({ externalId: 'K', data: { code: 'L' } })).body).toMatchObject({
        code: 'INVALID_REQUEST',
        index: 0,
      });
    });

    it('keep series apart whose values run into their counts', async () => {
      await define(plain('crate', { depot: text, serial: { type: 'autonumber', format: '{depot}{0}' } }));
      const { records } = ok(
        await api.post(
          '/data/crate/createMany',
          ['A1', ...Array(11).fill('A')].map((depot) => ({ depot })),
        ),
      );
      expect(records.map(({ serial }) => serial).join(' ')).toBe('A11 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A12');
    });

    it('give a record to its creator, and take an address for the same in any case', async () => {
      await define(plain('person', { email: { type: 'email', unique: true } }));
      const writer = await api.withRoles('writer', ['data-writer']);
      expect((await create(writer, 'person', { email: 'Info@Example.test' })).owner_id).toBe('writer');
      expect((await create(writer, 'person', { email: 'ПОЧТА@example.test', owner_id: 'other' })).owner_id).toBe(
        'other',
      );
      for (const email of ['info@example.TEST', 'почта@example.test'])
        expect((await api.post('/data/person/createMany', [{}, { email }])).body).toMatchObject({
          code: 'UNIQUE_VIOLATION',
          index: 1,
        });
    });

    it('number on from the highest, whenever a text has become an autonumber', async () => {
      const job = (serial) => plain('job', { serial });
      const next = async () => (await create(api, 'job', {})).serial;
      await define(job(text));
      ok(
        await api.post(
          '/data/job/createMany',
          ['J-0041', 'J-7', 'J-99x', 'K-500'].map((serial) => ({ serial })),
        ),
      );
      await define(job({ type: 'autonumber', format: 'J-{0000}' }));
      expect(await next()).toBe('J-0042');
      ok(await api.post('/meta/object/job/rollback?force=true', { toVersion: 1 }));
      await create(api, 'job', { serial: 'J-20260000001' });
      ok(await api.post('/meta/object/job/rollback?force=true', { toVersion: 2 }));
      expect(await next()).toBe('J-20260000002');
    });

    it('count for each value of a field, and keep a given number only in a migration', async () => {
      const fields = {
        depot: text,
        serial: { type: 'autonumber', autonumberFormat: '{depot}-{000}' },
        stage: choice('new', 'done'),
      };
      await define(plain('parcel', fields, { validations: [fromNewTo('done')] }));
      const serials = async (query, ...records) =>
        ok(await api.post(`/data/parcel/createMany${query}`, records)).records.map(({ serial }) => serial);
      expect(await serials('', { depot: 'E' }, { depot: 'W' }, { depot: 'E' })).toEqual(['E-001', 'W-001', 'E-002']);
      const old = { id: 'old', depot: 'W', serial: 'W-040', stage: 'done', created_by: 'importer' };
      expect(flaws(await api.post('/data/parcel', old))).toEqual(['serial readonly']);
      expect(flaws(await api.post('/data/parcel', {}))).toEqual(['depot required']);
      const migrator = await api.withRoles('migrator', ['data-writer']);
      expect(outcome(await migrator.post('/data/parcel?migrate=true', old))).toBe('403 FORBIDDEN');
      expect(await serials('?migrate=true', { depot: 'W' }, old)).toEqual(['W-041', 'W-040']);
      expect(ok(await api.patch('/data/parcel/old', old)).record.created_by).toBe('importer');
      expect(flaws(await api.patch('/data/parcel/old', { serial: 'W-900' }))).toEqual(['serial readonly']);
      await renameField(api, 'parcel', 'depot', 'site');
      expect(await serials('', { site: 'W' })).toEqual(['W-042']);
      const odd = plain('odd', { serial: { type: 'autonumber', format: '{YYYY-MM}{nothing}' } });
      expect(rules(await api.trySave('object', odd)).sort()).toEqual([
        'autonumber-invalid',
        'object-field-ref-unknown',
      ]);
    });
  });
}

describeIf(sharedPostgres)('writes to an imported table of PostgreSQL', () => {
  it('leave to the database what it fills in, and refuse what it would round', async () => {
    const { api, objects, sql } = await onPostgres(
      sandbox,
      `create domain cents as numeric(6, 2);
      create table post (id serial primary key, title text not null, slug text not null, state text not null default 'new',
        price cents, cost numeric(6, 2), weight real, size int generated always as (length(title)) stored, updated_at timestamptz(0));
      create function fill() returns trigger language plpgsql as $$ begin
        if new.title = '' then return null; end if; new.slug := lower(new.title); return new; end $$;
      create trigger fill before insert on post for each row execute function fill()`,
      ['post'],
    );
    expect(Object.keys(objects.post.fields).filter((name) => objects.post.fields[name].defaultValue)).toEqual([
      'slug',
      'state',
    ]);
    expect(await create(api, 'post', { title: 'Oars' })).toMatchObject({ id: 1, slug: 'oars', state: 'new', size: 4 });
    expect(flaws(await api.post('/data/post', {}))).toEqual(['title required']);
    expect(flaws(await api.patch('/data/post/1', { size: 9 }))).toEqual(['size readonly']);
    expect(flaws(await api.patch('/data/post/1', { price: 10.129, weight: 0.123_456_789 }))).toEqual([
      'price inexact',
      'weight inexact',
    ]);

    expect(flaws(await api.patch('/data/post/1', { cost: 12_345 }))).toEqual(['cost max_precision']);

    const versions: string[] = [];
    for (const price of [1, 2, 3]) versions.push(ok(await api.patch('/data/post/1', { price })).record.updated_at);
    expect(new Set(versions).size).toBe(3);
    expect(outcome(await patchIf(api, '/data/post/1', versions[1], { price: 4 }))).toBe('409 CONCURRENT_UPDATE');
    const { version } = ok(await patchIf(api, '/data/post/1', versions[2], { price: 4 }));
    await sql('update post set price = 5');
    expect(outcome(await patchIf(api, '/data/post/1', version, { price: 6 }))).toBe('409 CONCURRENT_UPDATE');
  });
});

it('gives what a SQLite trigger has filled in, with a version that the next write takes', async () => {
  const { api } = await onSqlite(
    sandbox,
    `create table post (id integer primary key, title text, slug text);
    create trigger fill after insert on post begin update post set slug = lower(new.title) where id = new.id; end`,
    ['post'],
  );
  const { record, version } = ok(await api.post('/data/post', { title: 'Oars' }));
  expect(record.slug).toBe('oars');
  expect(outcome(await patchIf(api, '/data/post/1', version, { title: 'Sails' }))).toBe('200');
});
