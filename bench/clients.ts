import { setTimeout as sleep } from 'node:timers/promises';
import { syncCatalog } from 'metaledger/client';
import { ok } from '../test/support/client';
import { eventually } from '../test/support/server';
import { bundleJson, median, memoryMiB, objectJson, report } from './measure';

const [CLIENTS, WARM_UPS, COMMITS] = [1000, 10, 100];

export async function clients(sandbox) {
  const server = await sandbox.start();
  // All the copies share one heap here, so a large catalog would measure this process's garbage collector.
  ok(await server.post('/apply', bundleJson(0, 10)));
  const { token } = await server.withRoles('screen', ['reader']);
  let arrivals = [];
  for (let n = 0; n < CLIENTS; n++) {
    const catalog = await syncCatalog({ url: server.url, token });
    catalog.subscribe(() => arrivals.push(performance.now()));
    sandbox.defer(() => catalog.close());
  }

  const delays = [];
  for (let n = -WARM_UPS; n < COMMITS; n++) {
    await sleep(100);
    arrivals = [];
    const sent = performance.now();
    ok(await server.put('/meta/object/thing_1', JSON.parse(objectJson('thing_1', `edit ${n}`))));
    await eventually(() => {
      if (arrivals.length < CLIENTS) throw new Error(`Only ${arrivals.length} clients have the commit.`);
    });
    if (n >= 0) delays.push(...arrivals.map((at) => at - sent));
  }
  const slow = delays.toSorted((left, right) => left - right)[Math.floor(delays.length * 0.99)];
  report(
    'A commit reaches 1,000 synced clients: 99th percentile',
    slow,
    'ms',
    `median: ${Math.round(median(delays))} ms`,
  );
  report("  the node's memory", memoryMiB(server), 'MiB');
}
