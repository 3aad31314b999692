import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from 'pg';
import { initdb, pgbouncer } from './programs';
import { eventually } from './server';

export const POSTGRES_PASSWORD = 'pg-marker-5d1c77';

/** The server that the global set-up started, if it could. */
export const sharedPostgres = process.env.METALEDGER_TEST_POSTGRES;

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((closed) => probe.close(closed));
  return port;
}

export async function query(url: string | object, text: string, values?) {
  const client = new Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function newDatabase(server = sharedPostgres!) {
  const name = `test_${randomBytes(6).toString('hex')}`;
  await query(server, `create database ${name}`);
  return server.replace(/[^/]*$/, name);
}

/** PostgreSQL refuses to run as root. */
const account = () => (process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined);

function ownedFolder(files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'metaledger-postgres-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { mode: 0o600 });
  const owner = account();
  if (owner) for (const name of ['', ...Object.keys(files)]) chownSync(join(folder, name), owner.uid, owner.gid);
  return folder;
}

const programOf = (name) => join(dirname(realpathSync(initdb!)), name);

/** PgBouncer in transaction mode, with so few server connections that clients must share them. */
export async function startPgBouncer(sandbox, url: string) {
  const [target, port] = [new URL(url), await freePort()];
  const folder = ownedFolder({
    users: `"postgres" "${POSTGRES_PASSWORD}"`,
    'bouncer.ini': `[databases]\n* = host=127.0.0.1 port=${target.port}\n[pgbouncer]
listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users
pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1`,
  });
  const child = spawn(pgbouncer!, ['bouncer.ini'], { cwd: folder, ...account(), stdio: 'ignore' });
  sandbox.defer(() => child.kill('SIGKILL') && rmSync(folder, { recursive: true }));
  const pooled = Object.assign(target, { port }).href;
  await eventually(() => query(pooled, 'select 1'));
  return pooled;
}

/** A real PostgreSQL server on loopback, in a folder of its own. */
export class Postgres {
  private child;
  private exited;
  port = 0;

  private constructor(private folder: string) {}

  get url() {
    return `postgres://postgres:${POSTGRES_PASSWORD}@127.0.0.1:${this.port}/postgres`;
  }

  /** With `tls`, it takes no other connection. */
  static async create({ tls, isDurable = true }: { tls?: { cert: Buffer; key: Buffer }; isDurable?: boolean } = {}) {
    const folder = ownedFolder({ password: POSTGRES_PASSWORD, ...(tls && { cert: tls.cert, key: tls.key }) });
    execFileSync(
      initdb!,
      [
        '-D',
        'data',
        '-U',
        'postgres',
        '--pwfile=password',
        '--auth=scram-sha-256',
        '-E',
        'UTF8',
        '--no-locale',
        '--no-sync',
      ],
      { cwd: folder, ...account(), stdio: 'pipe' },
    );
    if (!isDurable) appendFileSync(join(folder, 'data/postgresql.conf'), 'fsync = off\nfull_page_writes = off\n');
    if (tls) {
      appendFileSync(
        join(folder, 'data/postgresql.conf'),
        "ssl = on\nssl_cert_file = '../cert'\nssl_key_file = '../key'\n",
      );
      writeFileSync(join(folder, 'data/pg_hba.conf'), 'hostssl all all 127.0.0.1/32 scram-sha-256\n');
    }
    return new Postgres(folder).start(tls && { ssl: { rejectUnauthorized: false } });
  }

  /** A read-only server that streams from this one. */
  async standby() {
    const folder = ownedFolder();
    const args = ['-D', 'data', '-R', '--checkpoint=fast', '--no-sync', '-d', this.url];
    execFileSync(programOf('pg_basebackup'), args, { cwd: folder, ...account(), stdio: 'pipe' });
    return new Postgres(folder).start();
  }

  /** Waits until a standby has applied all that this server has written. */
  async replicatedTo(standby: Postgres) {
    const [{ end }] = await query(this.url, 'select pg_current_wal_flush_lsn() as end');
    await eventually(async () => {
      const [found] = await query(standby.url, 'select where pg_last_wal_replay_lsn() >= $1', [end]);
      if (!found) throw new Error('The standby lags.');
    });
  }

  /** Restarts it as a standby. */
  async demote() {
    await this.stop('SIGINT');
    writeFileSync(join(this.folder, 'data/standby.signal'), '');
    await this.start();
  }

  async start(client = {}) {
    this.port ||= await freePort();
    const args = [
      '-D',
      'data',
      '-p',
      String(this.port),
      '-c',
      'listen_addresses=127.0.0.1',
      '-c',
      'unix_socket_directories=',
    ];
    this.child = spawn(programOf('postgres'), args, {
      cwd: this.folder,
      ...account(),
      stdio: 'ignore',
    });
    this.exited = once(this.child, 'exit');
    await eventually(() => query({ connectionString: this.url, ...client }, 'select 1'), 60_000);
    return this;
  }

  /** SIGQUIT stops it with no checkpoint, so that the next start recovers as after a crash. */
  async stop(signal: 'SIGINT' | 'SIGQUIT' = 'SIGQUIT') {
    this.child.kill(signal);
    await this.exited;
  }

  async destroy() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
