import { Postgres } from '../test/support/postgres';
import { initdb } from '../test/support/programs';
import { anEdit, median, rate, report } from './measure';

export async function cluster(sandbox) {
  if (!initdb) return console.log('  Skipped: no PostgreSQL was found.');
  const postgres = await Postgres.create();
  sandbox.defer(() => postgres.destroy());
  const start = () => sandbox.start({ store: postgres.url });
  const write = (node, clients, seconds) => rate(node, clients, () => anEdit(100), seconds);

  const nodes = [await start()];
  await write(nodes[0], 24, 3);
  const alone = await write(nodes[0], 24, 8);
  nodes.push(await start(), await start());

  // The reader does not use minSeq, which would fetch the commit: it only asks whether the commit has arrived.
  const lags = [];
  for (let n = 0; n < 200; n++) {
    const { seq } = await nodes[0].save('hook', { name: 'probe', n });
    const acknowledged = performance.now();
    while (
      Number((await nodes[1].get('/me')).headers.get('metaledger-seq')) < seq &&
      performance.now() - acknowledged < 5000
    );
    lags.push(performance.now() - acknowledged);
  }
  report('Another node serves a commit after (median)', median(lags), 'ms');

  await Promise.all(nodes.map((node) => write(node, 8, 4)));
  const shares = await Promise.all(nodes.map((node) => write(node, 8, 8)));
  const total = shares.reduce((sum, share) => sum + share);
  report(
    'Save on PostgreSQL, three nodes with 8 clients each',
    total,
    '/s',
    `${(total / alone).toFixed(2)} of one node with 24`,
  );
  report("  the slowest node's share", (100 * Math.min(...shares)) / total, '%');
}
