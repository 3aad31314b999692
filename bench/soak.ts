import { ok } from '../test/support/client';
import { anEdit, bundleJson, memoryMiB, rate, report } from './measure';

const ITEMS = 1000;

/** Ten minutes of mixed load under a capped heap, so that anything which is kept for no reason shows, or crashes. */
export async function soak(sandbox) {
  const server = await sandbox.start({ env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  ok(await server.post('/apply', bundleJson(0, ITEMS)));
  // The reads of the past below need a hundred commits to look at.
  for (let n = 0; n < 100; n++) await server.save('hook', { name: 'probe', n });
  let turn = 0;
  const item = () => `/api/v1/meta/object/thing_${turn % ITEMS}`;
  const reads = [
    item,
    item,
    () => `${item()}?at=${2 + (turn % 100)}`,
    () => `${item()}/history?limit=5`,
    () => '/api/v1/log?order=desc&limit=10',
    () => '/api/v1/meta/object?limit=10',
    () => `/api/v1/data/thing_${turn % 10}`,
  ];
  const next = () =>
    ++turn % 8 === 0 ? anEdit(ITEMS) : { method: 'GET', path: reads[turn % reads.length](), body: undefined };
  for (let minute = 1; minute <= 10; minute++) {
    const watching = await fetch(`${server.url}/api/v1/log/watch`, {
      headers: { authorization: `Bearer ${server.token}` },
    });
    const stop = new AbortController();
    const drained = watching.body!.pipeTo(new WritableStream(), { signal: stop.signal }).catch(() => undefined);
    const perSecond = await rate(server, 8, next, 60);
    stop.abort();
    await drained;
    report(
      `Minute ${minute}: ${Math.round(perSecond)} requests a second, at seq ${(await server.head()).seq}`,
      memoryMiB(server),
      'MiB',
    );
  }
}
