import { ok, outcome } from '../support/client';
import { sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { useSandbox } from '../support/server';
import { onPostgres, onSqlite } from '../records/external-databases';

const sandbox = useSandbox();
const byId = (name, id) => `/data/${name}/${encodeURIComponent(id)}`;

for (const [store, open, available] of [
  ['SQLite', onSqlite, true],
  ['PostgreSQL', onPostgres, sharedPostgres],
] as const) {
  describeIf(available)(`existing tables on ${store}`, () => {
    it('give each row once, and ids that work, whatever their key', async () => {
      const rows = Array.from({ length: 90 }, (_, n) => `('k,%${n % 9}', ${n}, ${n % 3})`).join();
      const schema = `create table pair (tenant text, id int, rank int, primary key (tenant, id)); insert into pair values ${rows};
        create table heap (tenant text, id int, rank int); insert into heap select tenant, id % 45, rank from pair`;
      const { api } = await open(sandbox, schema, ['pair', 'heap']);
      const ids = [];
      for (let skip = 0; skip < 90; skip += 7)
        ids.push(...ok(await api.get(`/data/pair?sort=rank&top=7&skip=${skip}`)).records.map(({ id }) => id));
      expect(new Set(ids).size).toBe(90);
      expect(ok(await api.patch(byId('pair', ids[5]), { rank: 7 })).record).toMatchObject({ id: ids[5], rank: 7 });
      expect(ok(await api.post('/data/pair/query', { where: { id: ids[5] } })).total).toBe(1);
      ok(await api.delete(byId('pair', ids[5])));
      expect(ok(await api.post('/data/pair', { id: ids[5] })).id).toBe(ids[5]);
      const replies = [
        await api.get('/data/heap/1'),
        await api.delete('/data/heap/1'),
        await api.get('/data/heap/01'),
        await api.get('/data/pair/a,b,c'),
      ];
      expect(replies.map(outcome)).toEqual([
        '409 UNIQUE_VIOLATION',
        '409 UNIQUE_VIOLATION',
        '404 RECORD_NOT_FOUND',
        '404 RECORD_NOT_FOUND',
      ]);
    });

    it('are divided by the exact id of an organization, however loosely their column compares', async () => {
      const schema = 'create table job (id int primary key, organization_id int); insert into job values (1, 7)';
      const { api, objects } = await open(sandbox, schema, ['job']);
      await api.save('object', { ...objects['job'], tenancy: { enabled: true } });
      const total = async (id) => ok(await api.inOrganization(id).get('/data/job')).total;
      expect((await api.inOrganization('007').post('/data/job', { id: 2 })).status).toBeGreaterThanOrEqual(400);
      expect([await total('7'), await total('007'), await total('7.0')]).toEqual([1, 0, 0]);
    });

    it('are imported with their constraints, and with names that stay apart', async () => {
      const schema = `create table maker (id int primary key, name text not null, boss int references maker (id));
        create table "Склад" (id text primary key default 'own', maker int references maker); create table "仓库" (id int primary key);
        create table "Maker!" (id int primary key); insert into maker values (1, 'A', null)`;
      const { api, objects } = await open(sandbox, schema, ['maker', 'Склад', '仓库', 'Maker!']);
      expect(new Set(Object.values(objects).map(({ name }) => name)).size).toBe(4);
      expect(objects['maker'].fields).toMatchObject({
        name: { required: true },
        boss: { type: 'lookup', reference: 'maker' },
      });
      const route = `/data/${objects['Склад'].name}`;
      expect((await api.post(route, { maker: 2 })).body.fields).toMatchObject([{ code: 'reference_not_found' }]);
      expect(ok(await api.post(route, { maker: 1 })).record).toEqual({ id: 'own', maker: 1 });
      expect(outcome(await api.delete('/data/maker/1'))).toBe('409 DELETE_RESTRICTED');
    });

    it('refuse a write to a view with a reason, and not as an outage', async () => {
      const { api } = await open(
        sandbox,
        'create table site (id int primary key); create view tally as select count(*) as sites from site',
        ['tally'],
      );
      expect((await api.post('/data/tally', { sites: 1 })).body).toMatchObject({
        code: 'VALIDATION_FAILED',
        message: expect.stringContaining('view'),
      });
    });
  });
}

describeIf(sharedPostgres)('PostgreSQL', () => {
  it("keeps long numbers inside JSON, finds binary keys, and gives a trigger's reason", async () => {
    const { api, sql } = await onPostgres(
      sandbox,
      `create table entry (id bytea primary key, amount numeric, extra jsonb); insert into entry values ('\\xfbff', 1, '{"ref": 9007199254740993, "text": "9007199254740993"}');
       create function guard() returns trigger language plpgsql as $$ begin raise 'never negative' using errcode = '58000'; end $$;
       create trigger guard before update on entry for each row when (new.amount < 0) execute function guard()`,
      ['entry'],
    );
    const [{ id, extra }] = ok(await api.get('/data/entry')).records;
    ok(
      await api.patch(
        byId('entry', id),
        `{"amount": 12345678901.23456789, "extra": ${JSON.stringify({ ...extra, seen: true })}}`,
      ),
    );
    expect(await sql('select amount, extra::text from entry')).toEqual([
      { amount: '12345678901.23456789', extra: '{"ref": 9007199254740993, "seen": true, "text": "9007199254740993"}' },
    ]);
    expect((await api.patch(byId('entry', id), { amount: -1 })).body).toMatchObject({
      code: 'VALIDATION_FAILED',
      message: expect.stringContaining('never negative'),
    });
  });

  it('names the setting when all tables are in other schemas', async () => {
    const { api } = await onPostgres(sandbox, 'create schema sales; create table sales.deal (id int)', []);
    expect(ok(await api.get('/datasources/theirs/external/tables')).data.hint).toMatch(/"sales".*allowedSchemas/);
  });
});

it('serves other requests, on the same SQLite file too, while a query runs', async () => {
  const schema = `create table quick (id integer primary key);
    create view slow as with recursive n(id) as (select 1 union all select id + 1 from n limit 30000000) select max(id) as id from n`;
  const { api } = await onSqlite(sandbox, schema, ['quick', 'slow']);
  await Promise.all([api.get('/data/quick'), api.get('/data/quick')]);
  const order = [];
  const slow = api.get('/data/slow').then(() => order.push('slow'));
  for (let n = 0; n < 5; n++) order.push(outcome(await api.get('/data/quick')));
  await slow;
  expect(order).toEqual(['200', '200', '200', '200', '200', 'slow']);
});
