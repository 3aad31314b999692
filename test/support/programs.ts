import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = (name, more: string[] = []) =>
  [...(process.env.PATH ?? '').split(delimiter), ...more].map((folder) => join(folder, name)).find(existsSync);

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** Debian keeps the server's programs off the PATH. */
export const initdb = onPath(
  'initdb',
  existsSync(DEBIAN_POSTGRES)
    ? readdirSync(DEBIAN_POSTGRES).map((version) => join(DEBIAN_POSTGRES, version, 'bin'))
    : [],
);

export const chromium =
  process.env.METALEDGER_TEST_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome'].map((name) => onPath(name)).find(Boolean);

export const pgbouncer = onPath('pgbouncer', ['/usr/sbin']);

export const nginx = onPath('nginx', ['/usr/sbin']);

export const etcd = onPath('etcd');

export const python = onPath('python3');

export const prlimit = onPath('prlimit');

/** Skips a suite on a machine that lacks what it needs. The global set-up says so, and refuses to in CI. */
export const describeIf = (available: unknown) => (available ? describe : describe.skip);
