import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client, ok } from '../test/support/client';
import { anEdit, bundleJson, inTurns, rate, report, timed } from './measure';

async function startBaseline(sandbox, script, ...args) {
  const child = spawn(process.execPath, [join(__dirname, 'baselines', script), ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  sandbox.defer(() => child.kill());
  const [url] = await once(child.stdout, 'data');
  return new Client(String(url).trim(), 'unused');
}

export async function requests(sandbox) {
  const [booted, bareNest] = await inTurns(
    [() => timed(() => sandbox.start()), () => timed(() => startBaseline(sandbox, 'bare-nest.mjs'))],
    5,
  );
  report('Boot on an empty log', booted, 'ms', ['bare Nest', bareNest]);
  await sandbox.clear();

  const server = await sandbox.start();
  ok(await server.post('/apply', bundleJson(0, 100)));
  const client = await server.withRoles('bench', ['publisher']);
  const bare = await startBaseline(
    sandbox,
    'bare-fastify.mjs',
    join(sandbox.folder(), 'bare.db'),
    (await client.get('/meta/object/thing_1')).text,
  );
  const reads = Array.from({ length: 100 }, (_, n) => ({ path: `/api/v1/meta/object/thing_${n}` }));
  for (const [work, clients, next] of [
    ['Read an item', 32, reads],
    ['Save', 32, () => anEdit(100)],
    ['Save', 1, () => anEdit(100)],
  ] as const) {
    const [ours, floor] = await inTurns([() => rate(client, clients, next), () => rate(bare, clients, next)]);
    report(`${work}, ${clients} client${clients > 1 ? 's' : ''}`, ours, '/s', ['bare Fastify', floor]);
  }

  const large = await sandbox.start();
  for (let from = 0; from < 100_000; from += 10_000) ok(await large.post('/apply', bundleJson(from, 10_000)));
  const [many, few] = await inTurns([
    () => rate(large, 32, () => anEdit(100_000)),
    () => rate(server, 32, () => anEdit(100)),
  ]);
  report('Save with 100,000 items, 32 clients', many, '/s', ['with 100', few]);
}
