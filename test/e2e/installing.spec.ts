import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { subset } from 'semver';
import { page } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { freePort } from '../support/postgres';
import { eventually, EXECUTABLE, ROOT, useSandbox } from '../support/server';
import { startStandIn } from '../support/stores';

const sandbox = useSandbox();
const [manifest, lock] = ['package.json', 'package-lock.json'].map((file) =>
  JSON.parse(readFileSync(join(ROOT, file), 'utf8')),
);
const packages = Object.entries<{ engines?: { node?: string }; hasInstallScript?: boolean; dev?: boolean }>(
  lock.packages,
);

it('claims only the versions of Node.js that every dependency supports', () => {
  const narrower = packages.filter(([, { engines }]) => !subset(manifest.engines.node, engines?.node ?? '*'));
  expect(narrower.map(([path]) => path)).toEqual([]);
});

it('says of every install script whether npm may run it', () => {
  const scripted = packages.flatMap(([path, { hasInstallScript }]) =>
    hasInstallScript ? path.split('node_modules/').pop() : [],
  );
  expect(Object.keys(manifest.allowScripts)).toEqual(expect.arrayContaining(scripted));
  expect(manifest.allowScripts['better-sqlite3']).toBe(true);
});

it.each([
  ['has no binary', ['package.json', 'lib'], /npm approve-scripts better-sqlite3/],
  ['is not installed', [], /npm install better-sqlite3/],
])('gives one line with the remedy when SQLite %s, and runs on another store', async (_, kept, remedy) => {
  const root = sandbox.folder({ 'package.json': manifest, 'node_modules/.keep': '' });
  cpSync(join(ROOT, 'dist'), join(root, 'dist'), { recursive: true });
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((found) => found !== 'better-sqlite3'))
    symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name));
  for (const part of kept)
    cpSync(join(ROOT, 'node_modules/better-sqlite3', part), join(root, 'node_modules/better-sqlite3', part), {
      recursive: true,
    });
  const executable = EXECUTABLE.replace(ROOT, root);

  const { message } = await sandbox.start({ executable }).catch((error) => error);
  expect(message.trimEnd().split('\n')).toEqual([expect.stringMatching(remedy)]);
  const node = await sandbox.start({ executable, store: (await startStandIn(sandbox)).url });
  ok(await node.post('/apply', { datasources: [{ name: 'local', driver: 'sqlite', config: {} }] }));
  await node.save('page', page('home'));
  expect(ok(await node.post('/datasources/local/test')).data.error).toMatch(remedy);
});

it('passes over the port variable that Kubernetes injects, and variables that are empty', async () => {
  const env = { METALEDGER_PORT: 'tcp://127.0.0.1:9', METALEDGER_LOG_LEVEL: '', METALEDGER_DATA: '' };
  const serving = sandbox.spawnCli(['serve'], undefined, env);
  // Something else on this machine may have the default port.
  await eventually(() => expect(serving.output).toMatch(/127\.0\.0\.1:3000\/console|Port 3000 .* in use/));
  expect(serving.stderr).toMatch(/passed over METALEDGER_PORT/);
  expect((await sandbox.cli(['serve'], undefined, { METALEDGER_PORT: 'eighty' })).status).toBe(2);
});

it('serves, and stops when told, while its output goes to a full disk', async () => {
  const port = await freePort();
  const script = 'exec "$0" "$@" >/dev/full 2>/dev/full';
  const node = sandbox.launch({ port, under: ['sh', '-c', script] });
  await eventually(async () => ok(await node.get('/ready')));
  for (let n = 0; n < 100; n++) await node.save('page', page(`p${n}`));
  await node.stop();
  expect(node.child.exitCode).toBe(0);
});
