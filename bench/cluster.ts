import { newDatabase, Postgres } from '../test/support/postgres';
import { initdb } from '../test/support/programs';
import { anEdit, compare, median, rate, report } from './measure';

export async function cluster(sandbox) {
  if (!initdb) return console.log('  Skipped: no PostgreSQL was found.');
  const postgres = await Postgres.create();
  sandbox.defer(() => postgres.destroy());
  const start = () => sandbox.start({ store: postgres.url });
  const write = (node, clients) => rate(node, clients, () => anEdit(100), 2);

  const alone = await sandbox.start({ store: await newDatabase(postgres.url) });
  const nodes = [await start(), await start(), await start()];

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

  const slowest = [];
  const together = async () => {
    const rates = await Promise.all(nodes.map((node) => write(node, 8)));
    const total = rates.reduce((sum, one) => sum + one);
    slowest.push((100 * Math.min(...rates)) / total);
    return total;
  };
  const work = 'Save on PostgreSQL, three nodes with 8 clients each';
  await compare(work, '/s', together, ['one node with 24', () => write(alone, 24)], { rounds: 7, warmUps: 6 });
  report("  the slowest node's share", median(slowest), '%');
}
