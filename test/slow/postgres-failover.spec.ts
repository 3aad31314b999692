import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPostgresUrl, trustedServer } from '@metaledger/databases';
import { openLog } from '@metaledger/event-log';
import { object, page } from '../../libs/catalog/src/testing/bodies';
import { PostgresPool } from '../../libs/databases/src/postgres-pool';
import { ok } from '../support/client';
import { freePort, Postgres, POSTGRES_PASSWORD, query, sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { FaultyProxy } from '../support/proxy';
import { ADMIN_TOKEN, eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();

const urlOf = (servers, target, password = `:${POSTGRES_PASSWORD}`) =>
  `postgres://postgres${password}@${servers.map(({ port }) => `127.0.0.1:${port}`).join()}/postgres?target_session_attrs=${target}`;

async function startPair(owner = sandbox) {
  const primary = await Postgres.create();
  owner.defer(() => primary.destroy());
  const standby = await primary.standby();
  owner.defer(() => standby.destroy());
  return { primary, standby };
}

function poolAt(url) {
  const pool = new PostgresPool(trustedServer(readPostgresUrl(url)), { connectionTimeoutMillis: 5000 });
  sandbox.defer(() => pool.end());
  return pool;
}

async function portOf(pool) {
  const client = await pool.connect();
  try {
    return (await client.query('select inet_server_port() as port')).rows[0].port;
  } finally {
    client.release();
  }
}

describeIf(sharedPostgres)('a primary and a standby', () => {
  const shared = useSandbox(afterAll);
  const servers = { primary: undefined, standby: undefined, dead: undefined };
  const named = (names) => names.split(' ').map((name) => servers[name]);

  beforeAll(async () => {
    Object.assign(servers, await startPair(shared), { dead: { port: await freePort() } });
  });

  it.each([
    ['any', 'dead standby primary', 'standby'],
    ['any', 'primary standby', 'primary'],
    ['read-write', 'dead standby primary', 'primary'],
    ['primary', 'standby dead primary', 'primary'],
    ['read-only', 'primary standby', 'standby'],
    ['standby', 'primary standby', 'standby'],
    ['prefer-standby', 'primary dead standby', 'standby'],
    ['prefer-standby', 'dead primary', 'primary'],
  ])('%s among "%s" takes the %s', async (target, hosts, taken) => {
    expect(await portOf(poolAt(urlOf(named(hosts), target)))).toBe(servers[taken].port);
  });

  it('tells a primary that is read-only from one that takes writes', async () => {
    const readOnly = (target) =>
      poolAt(`${urlOf(named('primary'), target)}&options=-c%20default_transaction_read_only=on`);
    for (const target of ['primary', 'read-only']) expect(await portOf(readOnly(target))).toBe(servers.primary.port);
    for (const target of ['read-write', 'standby']) await expect(portOf(readOnly(target))).rejects.toThrow(/suits/);
  });

  it('says why no host will do, and warns a log that would take any', async () => {
    await expect(openLog(urlOf(named('dead standby'), 'read-write'))).rejects.toThrow(
      /no host that answers suits target_session_attrs=read-write/,
    );
    await expect(openLog(urlOf(named('dead primary'), 'primary', ':wrong'))).rejects.toThrow(/user or the password/);
    const warn = jest.fn();
    await (await openLog(urlOf(named('primary standby'), 'any'), { warn })).close();
    expect(warn.mock.calls).toEqual([[expect.stringContaining('set target_session_attrs=read-write')]]);
  });

  it('boots from lists in the variables, and not with a variable or a parameter that it cannot honour', async () => {
    const env = {
      PGHOST: '127.0.0.1,127.0.0.1',
      PGPORT: `${servers.standby.port},${servers.primary.port}`,
      PGTARGETSESSIONATTRS: 'read-write',
    };
    const store = `postgres://postgres:${POSTGRES_PASSWORD}@/postgres`;
    await (await sandbox.start({ store, env })).save('page', page('home'));

    for (const [more, refusal] of [
      [{ METALEDGER_STORE: store, PGSERVICE: 'shop' }, /service is not supported.*PGSERVICE/],
      [{ METALEDGER_DEFAULT_DATASOURCE: `${store}?passfile=x` }, /default datasource.*passfile.*PGPASSFILE/],
    ] as const) {
      const settings = { ...env, ...more, METALEDGER_ADMIN_TOKEN: ADMIN_TOKEN };
      const { status, output } = await sandbox.cli(['serve', '--port', '0'], undefined, settings);
      expect([status, output]).toEqual([1, expect.stringMatching(refusal)]);
      expect(output).not.toContain(POSTGRES_PASSWORD);
    }
  });

  it('holds each host of a stored datasource to the allowed ones, and keeps it out of the log', async () => {
    const { primary, standby, dead } = servers;
    const env = { METALEDGER_DATASOURCE_HOSTS: `127.0.0.1:${primary.port},127.0.0.1:${standby.port}` };
    const node = await sandbox.start({ env });
    const test = async (config) => {
      const body = { driver: 'postgres', config, secret: POSTGRES_PASSWORD };
      return ok(await node.post('/datasources/test', body)).data.result.error ?? 'ok';
    };
    const url = urlOf([standby, primary], 'primary', '');
    expect(await test({ url })).toBe('ok');
    for (const config of [
      { url: urlOf([primary, dead], 'any', '') },
      { url: `${url}&host=127.0.0.1,localhost` },
      { url: `${url}&host=127.0.0.1,` },
      { url: `${url}&port=${primary.port},${dead.port}` },
      { host: '127.0.0.1,localhost', port: primary.port, database: 'postgres' },
    ])
      expect(await test(config)).toMatch(/METALEDGER_DATASOURCE_HOSTS/);
    expect(await test({ url: `${url}&hostaddr=127.0.0.2` })).toMatch(/hostaddr is not supported/);
    expect(await test({ url: `${url}&options=-c%20search_path%3Dmetaledger` })).toMatch(/options is not sent/);
    expect(await test({ url, schema: 'metaledger' })).toMatch(/belongs to the service/);
  });

  it('shows the password of a URL with several hosts nowhere', async () => {
    const config = { url: urlOf(named('dead primary'), 'primary') };
    const node = await sandbox.start({ definitions: { datasources: [{ name: 'coded', driver: 'postgres', config }] } });
    expect(ok(await node.post('/datasources/coded/test')).data.ok).toBe(true);
    const refused = await node.post('/datasources', { name: 'stored', driver: 'postgres', config });
    expect(JSON.stringify(refused.body)).toContain('secret-inline');
    const served = ok(await node.get('/meta/datasource/coded'));
    expect(JSON.stringify(served)).toContain(urlOf(named('dead primary'), 'primary', ''));
    await node.stop();
    const file = join(sandbox.folder(), 'backup');
    await sandbox.cli(['backup', file, '--data', node.data]);
    const backup = readFileSync(file, 'utf8');
    expect(backup).toContain('coded');
    expect(JSON.stringify([refused.body, served, node.output, backup])).not.toContain(POSTGRES_PASSWORD);
  });
});

describeIf(sharedPostgres)('a failover', () => {
  /** What happens to the primary, or to the line in front of it. */
  const FAULTS = {
    dies: (primary) => primary.stop(),
    'comes back as a standby': (primary) => primary.demote(),
    'is made read-only with no restart': async (primary) => {
      await query(primary.url, 'alter system set default_transaction_read_only = on');
      await query(primary.url, 'select pg_reload_conf()');
    },
    'falls silent': (_, line) => (line.mode = 'silent'),
  };

  it.each(Object.keys(FAULTS))('is followed by a running node when the primary %s', async (fault) => {
    const { primary, standby } = await startPair();
    const line = await FaultyProxy.to(primary.url);
    sandbox.defer(() => line.close());
    const url = urlOf([new URL(line.url), standby], 'read-write');
    const node = await sandbox.start({ store: url, env: { METALEDGER_DEFAULT_DATASOURCE: url } });
    await node.save('object', object('deal'));
    ok(await node.post('/data/deal', { title: 'Before' }));

    // A watch has no poll behind it, so only a notice can call it.
    const log = await openLog(url);
    sandbox.defer(() => log.close());
    let hints = 0;
    sandbox.defer(log.watch('catalog', () => hints++));
    await eventually(() => expect(hints).toBe(1));

    await primary.replicatedTo(standby);
    await FAULTS[fault](primary, line);
    await eventually(async () => expect(ok(await node.get('/ready')).status).toBe('degraded'));
    await query(standby.url, 'select pg_promote()');

    await eventually(async () => expect(ok(await node.get('/ready')).status).toBe('ready'));
    await eventually(() => expect(hints).toBe(2));
    await node.save('page', page('after'));
    await eventually(() => expect(hints).toBe(3));
    await eventually(async () => ok(await node.post('/data/deal', { title: 'After' })));
    expect(ok(await node.get('/data/deal')).total).toBe(2);
    expect((await sandbox.cli(['verify', '--store', standby.url])).stdout).toMatch(/Intact: 3 commits/);
    expect(node.output).not.toMatch(new RegExp(`${POSTGRES_PASSWORD}|Warning`));
  });

  it('moves a connection that wants a standby off one that is promoted', async () => {
    const { primary, standby } = await startPair();
    const other = await primary.standby();
    sandbox.defer(() => other.destroy());
    const pool = poolAt(urlOf([primary, standby, other], 'standby'));
    expect(await portOf(pool)).toBe(standby.port);
    await query(standby.url, 'select pg_promote()');
    await eventually(async () => expect(await portOf(pool)).toBe(other.port));
  });
});
