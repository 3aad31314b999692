// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function newestUnder(folder) {
  const sources = readdirSync(folder, { recursive: true }).filter((file) => !/\.spec\.ts$/.test(file));
  return Math.max(...sources.map((file) => changedAt(join(folder, file))));
}

function npm(...args) {
  console.error(`> npm ${args.join(' ')}`);
  const { status } = spawnSync('npm', args, { stdio: 'inherit', shell: process.platform === 'win32' });
  if (status !== 0) process.exit(status ?? 1);
}

// Installing runs the build too.
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json'))
  npm('ci', '--include=dev', '--no-audit', '--no-fund');

const LAST_BUILT = 'dist/console/index.html';
if (!existsSync(LAST_BUILT) || changedAt(LAST_BUILT) < Math.max(newestUnder('apps'), newestUnder('libs')))
  npm('run', 'build');
