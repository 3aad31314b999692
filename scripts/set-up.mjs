// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
// With --build-only it is npm's `prepare`, which `npx` runs too, perhaps beside a server that uses the build.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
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
if (
  !process.argv.includes('--build-only') &&
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')
)
  npm('ci', '--include=dev', '--no-audit', '--no-fund');

const SETTINGS = ['package.json', 'package-lock.json', 'nest-cli.json', 'tsconfig.json', 'tsconfig.build.json'];
const builtAt = changedAt('dist/console/index.html');
if (builtAt === 0 || builtAt < Math.max(newestUnder('apps'), newestUnder('libs'), ...SETTINGS.map(changedAt)))
  npm('run', 'build');
