import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { confinedServer, readPostgresUrl } from '@metaledger/databases';
import { openLog } from '@metaledger/event-log';
import { object, page } from '../../libs/catalog/src/testing/bodies';
import { PostgresPool } from '../../libs/databases/src/postgres-pool';
import { makeCertificates } from '../support/certificates';
import { ok, outcome } from '../support/client';
import { newDatabase, Postgres, POSTGRES_PASSWORD, query, sharedPostgres, startPgBouncer } from '../support/postgres';
import { describeIf, pgbouncer } from '../support/programs';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();
const onBoth = (url) => ({ store: url, env: { METALEDGER_DEFAULT_DATASOURCE: url } });
const readiness = async (node) => ok(await node.get('/ready')).status;

describeIf(sharedPostgres)('a server that takes only TLS, from a private CA', () => {
  const shared = useSandbox(afterAll);
  let tls;
  let server;
  /** The certificate names `localhost`, and not the address. */
  const urlWith = (query, host = 'localhost') => `${server.url.replace('127.0.0.1', host)}?${query}`;

  beforeAll(async () => {
    tls = makeCertificates(shared.folder());
    server = await Postgres.create({ tls });
    shared.defer(() => server.destroy());
  });

  it('is reached, or not, as libpq would: by the log and by a datasource in code', async () => {
    const cases = [
      [urlWith(''), 'ok'],
      [urlWith('sslmode=allow'), 'ok, unverified'],
      [urlWith('sslmode=prefer'), 'ok, unverified'],
      [urlWith('sslmode=require'), 'ok, unverified'],
      [urlWith(`sslmode=require&sslrootcert=${tls.caFile}`, '127.0.0.1'), 'ok'],
      [urlWith(`sslmode=require&sslrootcert=${tls.otherCaFile}`), /not trusted/],
      [urlWith(`sslmode=verify-ca&sslrootcert=${tls.caFile}`, '127.0.0.1'), 'ok'],
      [urlWith(`sslmode=verify-full&sslrootcert=${tls.caFile}`), 'ok'],
      [urlWith(`sslmode=verify-full&sslrootcert=${tls.caFile}`, '127.0.0.1'), /another host name/],
      [urlWith('sslmode=verify-full'), /not trusted/],
      [urlWith('sslrootcert=system'), /not trusted/],
      [urlWith('sslmode=verify-ca&sslrootcert=/no/such.crt'), /sslrootcert names cannot be read/],
      [urlWith('sslmode=disable'), /pg_hba\.conf/],
      [urlWith('sslmode=requier'), /sslmode must be one of/],
      [urlWith('sslmod=verify-full'), /Did you mean sslmode/],
      [urlWith('channel_binding=require'), 'ok'],
      [urlWith('').replace(`:${POSTGRES_PASSWORD}`, ''), /password/],
      [
        urlWith(
          `sslmode=verify-full&sslrootcert=${tls.caFile}&target_session_attrs=primary`,
          `127.0.0.1:${server.port},localhost`,
        ),
        'ok',
      ],
      [urlWith('require_auth=scram-sha-256'), 'ok'],
      [urlWith('require_auth=md5,none'), /scram-sha-256, which require_auth forbids/],
      [urlWith('ssl_min_protocol_version=TLSv1.3'), 'ok'],
      [urlWith('hostaddr=127.0.0.1'), /hostaddr is not supported/],
    ] as const;
    const datasources = cases.map(([url], at) => ({ name: `d${at}`, driver: 'postgres', config: { url } }));
    const node = await sandbox.start({ definitions: { datasources } });
    for (const [at, [url, expected]] of cases.entries()) {
      let verdict = 'ok';
      await openLog(url, { warn: () => (verdict += ', unverified') }).then(
        (log) => log.close(),
        ({ message }) => (verdict = message),
      );
      const { error } = ok(await node.post(`/datasources/d${at}/test`)).data;
      const warned = node.output.includes(`"datasource":"d${at}","msg":"the PostgreSQL URL encrypts without verifying`);
      const wanted = typeof expected === 'string' ? expected : expect.stringMatching(expected);
      expect([at, verdict, error ?? (warned ? 'ok, unverified' : 'ok')]).toEqual([at, wanted, wanted]);
    }
    expect(node.output).toMatch(/"datasource":"d\d+","msg":"[^"]*hostaddr is not supported/);
  });

  it('is held to the TLS versions of the URL', async () => {
    const sql = (text) => query({ connectionString: server.url, ssl: { rejectUnauthorized: false } }, text);
    const versionWith = async (parameters) => {
      const pool = new PostgresPool(confinedServer(readPostgresUrl(urlWith(parameters)), { ca: tls.ca }), {});
      sandbox.defer(() => pool.end());
      const client = await pool.connect();
      const { rows } = await client.query('select version from pg_stat_ssl where pid = pg_backend_pid()');
      client.release();
      return rows[0].version;
    };
    expect(await versionWith('')).toBe('TLSv1.3');
    expect(await versionWith('ssl_max_protocol_version=TLSv1.2')).toBe('TLSv1.2');
    await sql("alter system set ssl_max_protocol_version = 'TLSv1.2'");
    await sql('select pg_reload_conf()');
    await eventually(async () => expect(await versionWith('')).toBe('TLSv1.2'));
    await expect(openLog(urlWith('sslmode=require&ssl_min_protocol_version=TLSv1.3'))).rejects.toThrow(
      /no TLS version/,
    );
    await sql('alter system reset ssl_max_protocol_version');
    await sql('select pg_reload_conf()');
  });

  it('is not tried in plain text by a stored datasource whose certificate check failed', async () => {
    let tries = 0;
    const relay = createServer((near) => {
      tries++;
      near.on('error', () => undefined);
      near.pipe(connect(server.port, '127.0.0.1').on('error', () => undefined)).pipe(near);
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    sandbox.defer(() => relay.close());
    const keywords = { host: '127.0.0.1', port: String((relay.address() as AddressInfo).port), sslmode: 'prefer' };
    await expect(new PostgresPool(confinedServer(keywords), {}).connect()).rejects.toThrow(/certificate/);
    expect(tries).toBe(1);
  });

  it('is verified by a stored datasource, which reads no file and no variable', async () => {
    const env = {
      PGSSLMODE: 'require',
      PGSSLROOTCERT: tls.caFile,
      PGPASSWORD: POSTGRES_PASSWORD,
      PGOPTIONS: '-c nonsense=1',
      PGSSLNEGOTIATION: 'direct',
      PGSERVICE: 'other',
    };
    const node = await sandbox.start({ env });
    const test = async (query, more = {}) => {
      const config = { url: urlWith(query).replace(`:${POSTGRES_PASSWORD}`, '') };
      const body = { driver: 'postgres', config, secret: POSTGRES_PASSWORD, ...more };
      return ok(await node.post('/datasources/test', body)).data.result.error ?? 'ok';
    };
    for (const mode of ['prefer', 'require', 'verify-ca', 'verify-full']) {
      expect(await test(`sslmode=${mode}`)).toMatch(/not trusted. Give its CA as PEM text in "ssl.ca"/);
      expect(await test(`sslmode=${mode}&sslrootcert=${tls.caFile}`)).toMatch(/sslrootcert names a file.*"ssl.ca"/);
      expect(await test(`sslmode=${mode}`, { ssl: { ca: tls.ca } })).toBe('ok');
      expect(await test(`sslmode=${mode}`, { ssl: { rejectUnauthorized: false } })).toBe('ok');
    }
    expect(await test('')).toMatch(/pg_hba\.conf/);
    expect(await test('', { ssl: { ca: tls.ca }, secret: undefined })).toMatch(/no secret|password/);
  });
});

describeIf(sharedPostgres)('a server without TLS', () => {
  it('is reached with prefer, and not with require', async () => {
    const url = await newDatabase();
    await (await openLog(`${url}?sslmode=prefer`)).close();
    await expect(openLog(`${url}?sslmode=require`)).rejects.toThrow(/offers no TLS/);
    await expect(openLog(`${url}?channel_binding=require`)).rejects.toThrow(/offers no TLS/);
  });

  it('is left with no open socket by a sign-in that has no password', async () => {
    const url = new URL(await newDatabase());
    const port = Number(url.port);
    const sockets = new Set();
    const relay = createServer((near) => {
      sockets.add(near.on('close', () => sockets.delete(near)).on('error', () => undefined));
      near.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(near);
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    sandbox.defer(() => relay.close());
    Object.assign(url, { port: (relay.address() as AddressInfo).port, password: '' });
    await expect(openLog(String(url))).rejects.toThrow(/asks for a password/);
    await eventually(() => expect(sockets.size).toBe(0));
  });

  it('is given as long to connect as connect_timeout says', async () => {
    const url = new URL(await newDatabase());
    const port = Number(url.port);
    const slow = createServer((near) => {
      near.on('error', () => undefined);
      setTimeout(() => near.pipe(connect(port, '127.0.0.1').on('error', () => undefined)).pipe(near), 2300);
    });
    await once(slow.listen(0, '127.0.0.1'), 'listening');
    sandbox.defer(() => slow.close());
    url.port = String((slow.address() as AddressInfo).port);
    const patient = openLog(`${url}?sslmode=disable&connect_timeout=20`);
    await expect(openLog(`${url}?sslmode=disable`)).rejects.toThrow(/timeout/);
    await (await patient).close();
  });

  it('leaves a node degraded while its disk is full, though every read works', async () => {
    const store = await newDatabase();
    const node = await sandbox.start({ store });
    await query(
      store,
      `create function full_disk() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
       create trigger full_disk before insert on metaledger.records for each row execute function full_disk()`,
    );
    expect((await node.trySave('page', page('home'))).body.message).toMatch(/disk is full/);
    await eventually(() => expect(node.output).toMatch(/disk is full.*cannot use the log/));
    await node.head();
    expect(await readiness(node)).toBe('degraded');
    await query(store, 'drop trigger full_disk on metaledger.records');
    await eventually(async () => expect(await readiness(node)).toBe('ready'));
    expect(await query(store, 'select distinct stream from metaledger.records')).toEqual([{ stream: 'catalog' }]);
  });
});

describeIf(sharedPostgres && pgbouncer)('through PgBouncer in transaction mode', () => {
  it('nodes write, follow each other and serve records, and leave nothing in a session', async () => {
    const direct = await newDatabase();
    await query(direct, `alter database ${new URL(direct).pathname.slice(1)} set synchronous_commit = off`);
    const url = await startPgBouncer(sandbox, direct);
    const nodes = await Promise.all([sandbox.start(onBoth(url)), sandbox.start(onBoth(url))]);
    await nodes[0].save('object', object('deal'));
    await eventually(async () => expect(await nodes[1].names('object')).toEqual(['deal']));
    await Promise.all(
      Array.from({ length: 40 }, async (_, n) => {
        await nodes[n % 2].save('page', page(`p${n}`));
        ok(await nodes[n % 2].post('/data/deal', { title: `d${n}` }));
      }),
    );
    expect(ok(await nodes[1].get('/data/deal')).total).toBe(40);
    expect((await nodes[0].head()).seq).toBe(42);

    const session = `select current_setting('statement_timeout') as timeout, current_setting('synchronous_commit') as sync,
      (select count(*)::int from pg_prepared_statements) as prepared, (select count(*)::int from pg_listening_channels()) as channels`;
    for (let turn = 0; turn < 4; turn++)
      expect(await query(url, session)).toEqual([{ timeout: '0', sync: 'off', prepared: 0, channels: 0 }]);
  });

  it("a datasource's statement timeout still holds", async () => {
    const url = await startPgBouncer(sandbox, await newDatabase());
    await query(url, 'create view slow as select 1 as id from pg_sleep(5)');
    const config = { url, statementTimeout: 200 };
    const node = await sandbox.start({
      definitions: {
        datasources: [{ name: 'theirs', driver: 'postgres', config, schemaMode: 'external', external: {} }],
        objects: [{ name: 'slow', datasource: 'theirs', external: {}, fields: {} }],
      },
    });
    expect((await node.get('/data/slow')).body.message).toMatch(/statement timeout/);

    const measures = [{ name: 'all', aggregate: 'count' }];
    const dataset = { name: 'slow', label: 'Slow', object: 'slow', dimensions: [], measures };
    const figures = await node.post('/analytics/dataset/query', { dataset, selection: { measures: ['all'] } });
    expect(outcome(figures)).toBe('503 QUERY_TIMEOUT');
  });
});

describeIf(sharedPostgres)('on a standby', () => {
  it('a node is degraded, follows the log, reads records, and writes once it is promoted', async () => {
    const primary = await Postgres.create();
    sandbox.defer(() => primary.destroy());
    const writer = await sandbox.start(onBoth(primary.url));
    await writer.save('object', object('deal'));
    ok(await writer.post('/data/deal', { title: 'Kept' }));
    const standby = await primary.standby();
    sandbox.defer(() => standby.destroy());
    const node = await sandbox.start(onBoth(standby.url));

    expect(await readiness(node)).toBe('degraded');
    expect((await node.trySave('page', page('home'))).body.message).toMatch(/read-only/);
    expect(ok(await node.get('/data/deal')).records).toMatchObject([{ title: 'Kept' }]);

    // No request has given these their column and their table yet.
    await writer.save('object', object('deal', { fields: { ...object('deal').fields, note: { type: 'text' } } }));
    await writer.save('object', object('lead'));
    await eventually(async () => expect(await node.names('object')).toEqual(['deal', 'lead']));
    expect(ok(await node.get('/data/deal?sort=note&top=1'))).toMatchObject({
      records: [{ title: 'Kept', note: null }],
      total: 1,
    });
    expect(ok(await node.get('/data/lead')).total).toBe(0);
    for (const name of ['deal', 'lead'])
      expect(outcome(await node.post(`/data/${name}`, { title: 'New' }))).toBe('503 DATASOURCE_UNAVAILABLE');
    expect(await readiness(node)).toBe('degraded');

    await query(standby.url, 'select pg_promote()');
    await eventually(async () => expect(await readiness(node)).toBe('ready'));
    await node.save('page', page('home'));
    await eventually(async () => ok(await node.post('/data/lead', { title: 'New' })));
  });
});
