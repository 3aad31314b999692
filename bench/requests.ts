import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { ok } from '../test/support/client';
import { etcd } from '../test/support/programs';
import { forEtcd, startEtcd } from './etcd';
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

  // Most catalogs never see more saves than these, so the code has not been optimized yet.
  const firstSaves = (start) => async () => {
    const node = await start();
    const took = await timed(async () => {
      for (let sent = 0; sent < 2000; sent++) {
        const { path, body } = anEdit(100);
        const headers = { authorization: `Bearer ${node.token}`, 'content-type': 'application/json' };
        const [reply] = await once(request(node.url + path, { method: 'PUT', headers }).end(body), 'response');
        if (reply.statusCode !== 200) throw new Error(`A save gave ${reply.statusCode}.`);
        await once(reply.resume(), 'end');
      }
    });
    await sandbox.clear();
    return 2000 / (took / 1000);
  };
  await compare(
    'The first 2,000 saves after a boot, 1 client',
    '/s',
    firstSaves(() => sandbox.start()),
    [
      'bare Fastify',
      firstSaves(() => startBaseline(sandbox, 'bare-fastify.mjs', join(sandbox.folder(), 'bare.db'), '{}')),
    ],
    { rounds: 5, warmUps: 0 },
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
  const peer = etcd ? await startEtcd(sandbox) : console.log('  Skipped etcd: it is not on the PATH.');
  // The saves go first, since they give etcd the values that it then reads.
  for (const [work, clients, next, nextForEtcd] of [
    ['Save, 32 clients', 32, () => anEdit(100), () => forEtcd(anEdit(100))],
    ['Save, 1 client', 1, () => anEdit(100), () => forEtcd(anEdit(100))],
    ['Read an item, 32 clients', 32, reads, reads.map(forEtcd)],
  ] as const) {
    const ours = () => rate(client, clients, next);
    await compare(work, '/s', ours, ['bare Fastify', () => rate(bare, clients, next)]);
    if (peer) await compare(work, '/s', ours, ['etcd', () => rate(peer, clients, nextForEtcd)]);
  }

  const large = await sandbox.start();
  for (let from = 0; from < 100_000; from += 10_000) ok(await large.post('/apply', bundleJson(from, 10_000)));
  await compare('Save with 100,000 items, 32 clients', '/s', () => rate(large, 32, () => anEdit(100_000)), [
    'with 100',
    () => rate(server, 32, () => anEdit(100)),
  ]);
}
