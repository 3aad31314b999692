import { join } from 'node:path';
import { ok } from '../test/support/client';
import { anEdit, bundleJson, compare, rate, startBaseline, timed } from './measure';

export async function requests(sandbox) {
  const boot = (start) => () => timed(start).finally(() => sandbox.clear());
  await compare(
    'Boot on an empty log',
    'ms',
    boot(() => sandbox.start()),
    ['bare Nest', boot(() => startBaseline(sandbox, 'bare-nest.mjs'))],
    { rounds: 7, warmUps: 1 },
  );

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
    await compare(`${work}, ${clients} client${clients > 1 ? 's' : ''}`, '/s', () => rate(client, clients, next), [
      'bare Fastify',
      () => rate(bare, clients, next),
    ]);
  }

  const large = await sandbox.start();
  for (let from = 0; from < 100_000; from += 10_000) ok(await large.post('/apply', bundleJson(from, 10_000)));
  await compare('Save with 100,000 items, 32 clients', '/s', () => rate(large, 32, () => anEdit(100_000)), [
    'with 100',
    () => rate(server, 32, () => anEdit(100)),
  ]);
}
