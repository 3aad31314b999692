import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { chain, openLog } from '@metaledger/event-log';
import { parse } from 'yaml';
import { datasource, object, page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok } from '../support/client';
import { textOf } from '../support/manual';
import { eventually, ROOT, useSandbox } from '../support/server';
import { slowRequest } from '../support/slow-request';

const sandbox = useSandbox();

it('runs the example app, with a generated admin token that only its owner can read', async () => {
  const server = await sandbox.start({
    definitions: join(ROOT, 'examples/bike-shop'),
    env: { METALEDGER_ADMIN_TOKEN: undefined },
  });
  const file = join(server.data, 'admin-token');
  const api = new Client(server.url, readFileSync(file, 'utf8').trim());
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(ok(await api.get('/meta/diagnostics')).total).toBe(0);
  const { id: bike } = ok(await api.post('/data/bike', { model: 'Tourer' }));
  expect(ok(await api.post('/data/repair', { bike, problem: 'Flat tyre' })).record).toMatchObject({
    ticket: 'R-0001',
    status: 'booked',
  });
  await eventually(() => expect(server.output).toContain(`Sign in with the token in ${file}`));
  expect(server.output).not.toContain(api.token);
});

it('serves the same after a restart, with code winning in the admin list too', async () => {
  const api = await sandbox.start();
  ok(await api.post('/datasources', datasource('crm', { label: 'stored' })));
  await api.save('object', object('deal', { datasource: 'crm' }));
  const row = async () => ok(await api.get('/datasources/crm')).data.datasource;
  await api.restart({ definitions: { datasources: [datasource('crm', { label: 'code' })] } });
  expect(await row()).toMatchObject({
    label: 'code',
    origin: 'code',
    conflictsWithCode: true,
    boundObjects: 1,
    status: 'ok',
  });
  await api.restart({ definitions: undefined }, 'SIGKILL');
  expect(await row()).toMatchObject({ label: 'stored', origin: 'runtime' });
  const head = await api.head();
  expect(await (await api.restart()).head()).toEqual(head);
});

it('finishes a write that is under way when it is told to stop', async () => {
  const api = await sandbox.start();
  const body = JSON.stringify(page('late'));
  const { sending, status } = slowRequest(sandbox, api, 'PUT', '/meta/page/late', body.length);
  await api.head();
  api.child.kill('SIGTERM');
  await eventually(() => expect(api.output).toContain('stopping'));
  sending.end(body);
  expect(await status).toBe(200);
  await api.exited;
  expect(api.child.exitCode).toBe(0);
  expect(await (await api.start()).names('page')).toEqual(['late']);
});

describe('a start that cannot work gives one clear line', () => {
  const expectOneLine = async (args, cause, status = 1) => {
    const result = await sandbox.cli(['serve', '--port', '0', ...args]);
    expect(result).toMatchObject({ status, output: expect.stringMatching(cause) });
    expect(result.output.trimEnd().split('\n')).toHaveLength(1);
  };

  it('for a port in use, a folder that cannot be written, and a wrong setting', async () => {
    await expectOneLine(['--port', new URL((await sandbox.start()).url).port], /Port \d+ .* is in use/);
    await expectOneLine(
      ['--data', join(sandbox.folder({ file: '' }), 'file', 'data')],
      /Cannot write to the data folder/,
    );
    await expectOneLine(['--store', 'mongodb://x'], /The store must be/, 2);
    await expectOneLine(['--store', 'postgres://127.0.0.1:1/x'], /METALEDGER_ADMIN_TOKEN/, 2);
    await expectOneLine(
      ['--definitions', sandbox.folder({ 'a.object.yaml': 'fields:\n  x:\n    type: txet\n' })],
      /a\.object\.yaml:3: .* at fields\.x\.type/,
    );
  });

  it('for a long log, whose headers another thread checks', async () => {
    const api = await sandbox.start();
    const [first] = ok(await api.get('/log')).commits;
    await api.stop();
    const file = join(api.data, 'log.db');
    const log = await openLog(`sqlite:${file}`);
    let head = first;
    const records = Array.from({ length: 25_000 }, (_, n) => {
      const message = n % 700 < 2 ? 'long'.repeat(5000) : 'é';
      return (head = chain(head, first.ts, {
        actor: 'admin',
        command: 'save',
        message,
        code: first.code,
        events: [],
      }).record);
    });
    await log.append('catalog', first, records);
    await log.close();
    expect(await (await api.start()).head()).toEqual({ seq: 25_001, hash: head.hash });
    await api.stop();
    new Database(file)
      .exec(`update records set header = replace(header, '"admin"', '"other"') where seq = 12345`)
      .close();
    await expectOneLine(['--data', api.data], /broken at seq 12345/);
    new Database(file).exec('delete from records where seq = 4321').close();
    await expectOneLine(['--data', api.data], /broken at seq 4321/);
  });

  it.each([
    [`update records set header = replace(header, '"admin"', '"other"') where seq = 3`, /broken at seq 3/],
    ['delete from records where seq = 2', /broken at seq 2/],
    [
      `update payloads set payload = cast(replace(cast(payload as text), 'two', 'ten') as blob)`,
      /broken at seq 3: a body/,
    ],
    [`update records set header = replace(header, '"v":2', '"v":3') where seq = 3`, /newer Metaledger \(format 3/],
    ['pragma user_version = 99', /newer Metaledger/],
  ])('for a log after: %s', async (sql, cause) => {
    const api = await sandbox.start();
    for (const label of ['one', 'two']) await api.save('page', page('home', { label }));
    await api.stop();
    new Database(join(api.data, 'log.db')).exec(sql).close();
    await expectOneLine(['--data', api.data], cause);
  });
});

it('logs requests as JSON under their ids, exposes metrics, and allows only the origins that are named', async () => {
  const api = await sandbox.start({
    env: { METALEDGER_CORS_ORIGINS: 'https://App.example/', METALEDGER_SEALING_KEY: 'tiny-key' },
  });
  expect(api.output).toMatch(/"setting":"sealingKey".*can be guessed/);
  expect(api.output).not.toContain('tiny-key');
  await api.save('page', page('home'));
  const refused = await api.put('/meta/object/deal', object('deal', { datasource: 'nothing' }), {
    'x-request-id': 'trace-1',
  });
  expect(refused.body.requestId).toBe('trace-1');
  await eventually(() =>
    expect(JSON.parse(api.output.split('\n').find((line) => line.includes('trace-1'))!)).toMatchObject({
      status: 422,
      actor: 'admin',
      code: 'INVALID_METADATA',
    }),
  );

  const { text } = await api.get('/metrics');
  for (const line of [
    'commits_total{command="save"} 1',
    'rule="datasource-unknown"} 1',
    'duration_seconds_count{operation="saveItem",status="200"} 1',
    'queue_depth 0',
    'follower_lag_seconds',
    'replay_seconds',
  ]) {
    expect(text).toContain(line);
  }
  const allowed = async (server, origin) =>
    (await server.get('/meta/page', { origin })).headers.get('access-control-allow-origin');
  expect([
    await allowed(api, 'https://app.example'),
    await allowed(api, 'https://other.example'),
    await allowed(await sandbox.start(), 'https://app.example'),
  ]).toEqual(['https://app.example', null, null]);
  expect(refused.headers.get('x-content-type-options')).toBe('nosniff');
  expect((await fetch(`${api.url}/docs`)).headers.get('content-security-policy')).toContain("default-src 'none'");
});

it('writes its last log lines when it crashes', () => {
  const program = `require('./dist/apps/metaledger/src/serve/request-log').openLogger('info').error('last words');
    throw new Error('crash');`;
  expect(spawnSync(process.execPath, ['-e', program], { encoding: 'utf8' }).stdout).toContain('last words');
});

it('has a compose file that passes every setting on, with no password in a URL', () => {
  const { environment } = parse(textOf('docker-compose.yml')).services.metaledger;
  const documented = textOf('docs/configuration.md').match(/METALEDGER_[A-Z_]+(?=`)/g);
  expect(documented.filter((name) => !(name in environment))).toEqual(['METALEDGER_LOG_LEVEL']);
  expect(new URL(environment.METALEDGER_DEFAULT_DATASOURCE).password).toBe('');
  expect(environment.PGPASSWORD).toContain('POSTGRES_PASSWORD');
});
