import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from 'pg';
import { initdb } from './programs';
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

export async function query(url: string, text: string, values?) {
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

/** A real PostgreSQL server on loopback, in a folder of its own. */
export class Postgres {
  private folder = mkdtempSync(join(tmpdir(), 'metaledger-postgres-'));
  private child;
  private exited;
  port = 0;

  get url() {
    return `postgres://postgres:${POSTGRES_PASSWORD}@127.0.0.1:${this.port}/postgres`;
  }

  static async create() {
    const server = new Postgres();
    const { folder } = server;
    const owner = account();
    writeFileSync(join(folder, 'password'), POSTGRES_PASSWORD);
    if (owner) for (const path of [folder, join(folder, 'password')]) chownSync(path, owner.uid, owner.gid);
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
      { cwd: folder, ...owner, stdio: 'pipe' },
    );
    server.port = await freePort();
    await server.start();
    return server;
  }

  async start() {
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
    this.child = spawn(join(dirname(realpathSync(initdb!)), 'postgres'), args, {
      cwd: this.folder,
      ...account(),
      stdio: 'ignore',
    });
    this.exited = once(this.child, 'exit');
    await eventually(() => query(this.url, 'select 1'), 60_000);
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
