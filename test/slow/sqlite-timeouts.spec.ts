import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { ok, outcome } from '../support/client';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();

/** The view and the trigger would each run for hours. */
const SCHEMA = `
  create table small (id integer primary key, title text);
  create table big (id integer primary key);
  with recursive n(i) as (select 1 union all select i + 1 from n where i < 10000) insert into big select i from n;
  create view slow as select max(a.id + b.id + c.id) id from big a, big b, big c;
  create trigger stall after insert on small when new.title = 'stall' begin select * from slow; end;`;

async function start(queryTimeoutMs) {
  const filename = join(sandbox.folder(), 'theirs.db');
  new Database(filename).exec(SCHEMA).close();
  const theirs = {
    name: 'theirs',
    driver: 'sqlite',
    config: { filename },
    schemaMode: 'external',
    external: { queryTimeoutMs, allowWrites: true },
  };
  const objects = [
    { name: 'small', datasource: 'theirs', external: { writable: true }, fields: { title: { type: 'text' } } },
    { name: 'slow', datasource: 'theirs', external: {}, fields: {} },
  ];
  return sandbox.start({ definitions: { datasources: [theirs], objects } });
}

/** Each process that has not ended, with its parent and whether it is at work. */
const processes = () =>
  execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([id, parent, state]) => ({ id: Number(id), parent: Number(parent), isBusy: state.startsWith('R') }));

const busyUnder = ({ child }) => processes().filter(({ parent, isBusy }) => parent === child.pid && isBusy);

it('stops reads and writes that have timed out, and undoes the writes', async () => {
  const api = await start(3000);
  const reads = Array.from({ length: 6 }, () => api.get('/data/slow'));
  expect(new Set((await Promise.all(reads)).map(outcome))).toEqual(new Set(['503 DATASOURCE_UNAVAILABLE']));
  expect(outcome(await api.post('/data/small', { title: 'stall' }))).toBe('503 DATASOURCE_UNAVAILABLE');
  await eventually(() => expect(busyUnder(api)).toEqual([]));

  ok(await api.post('/data/small', { title: 'next' }));
  expect(ok(await api.get('/data/small')).records).toMatchObject([{ title: 'next' }]);
  await api.stop();
  expect(api.child.exitCode).toBe(0);
});

it('refuses figures past their time limit, and reads records while they run', async () => {
  const api = await start(3000);
  const dataset = { name: 'endless', label: 'Endless', object: 'slow', dimensions: [] };
  const query = {
    dataset: { ...dataset, measures: [{ name: 'top', aggregate: 'count_distinct', field: 'id' }] },
    selection: { measures: ['top'] },
  };
  let answered = 0;
  const asked = Array.from({ length: 8 }, () => api.post('/analytics/dataset/query', query).finally(() => answered++));
  await eventually(() => expect(busyUnder(api).length).toBeGreaterThan(1));
  ok(await api.get('/data/small'));
  expect(answered).toBe(0);
  expect(new Set((await Promise.all(asked)).map(outcome))).toEqual(new Set(['503 QUERY_TIMEOUT']));
  await eventually(() => expect(busyUnder(api)).toEqual([]));
});

it('leaves no query running after its node is killed', async () => {
  const api = await start(60_000);
  ok(await api.get('/data/small'));
  const read = api.get('/data/slow').catch(() => undefined);
  await eventually(() => expect(busyUnder(api)).toHaveLength(1));
  const children = processes()
    .filter(({ parent }) => parent === api.child.pid)
    .map(({ id }) => id);
  await Promise.all([api.stop('SIGKILL'), read]);
  await eventually(() => expect(processes().filter(({ id }) => children.includes(id))).toEqual([]));
});
