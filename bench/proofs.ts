import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ok } from '../test/support/client';
import { growTo } from './history';
import { anEdit, besideReads, compare, median, memoryMiB, rate, report, timed } from './measure';

const COMMITS = 1_000_000;

export async function proofs(sandbox) {
  const plain = await sandbox.start();
  await plain.stop();
  await growTo(join(plain.data, 'log.db'), COMMITS);
  const data = join(sandbox.folder(), 'data');
  cpSync(plain.data, data, { recursive: true });
  const signing = await sandbox.start({ data, env: { METALEDGER_SIGNING_KEY: 'the key of this benchmark' } });
  await signing.stop();

  const boot = (server) => () => timed(() => server.start()).finally(() => server.stop());
  await compare('Boot on 1,000,000 commits, with a signing key', 'ms', boot(signing), ['with none', boot(plain)], {
    rounds: 5,
    warmUps: 1,
  });

  await Promise.all([signing.start(), plain.start()]);
  const first = await besideReads(signing, async () => ok(await signing.get('/log/checkpoint')));
  report(
    'The first checkpoint, asked for at once',
    first.took,
    'ms',
    `longest read meanwhile: ${Math.round(first.longest)} ms`,
  );
  report('  memory afterwards', memoryMiB(signing), 'MiB', `with no tree: ${Math.round(memoryMiB(plain))} MiB`);

  const [times, sizes] = [[], []];
  for (let n = 1; n <= 1000; n++) {
    const started = performance.now();
    const reply = await signing.get(`/log/${((n * 7919) % COMMITS) + 1}/proof`);
    times.push(performance.now() - started);
    ok(reply);
    sizes.push(Buffer.byteLength(reply.text.replace(/^extra .*\n/m, '')));
  }
  report(
    'A proof',
    median(times),
    'ms',
    `99th percentile: ${times.toSorted((left, right) => left - right)[989].toFixed(1)} ms`,
  );
  report('  the largest, apart from its header', Math.max(...sizes), 'bytes');

  const saves = (server) => () => rate(server, 32, () => anEdit(10_000));
  await compare('Save beside the tree, 32 clients', '/s', saves(signing), ['with no tree', saves(plain)]);

  const erasure = await besideReads(signing, async () => {
    const { erased, physical } = ok(await signing.post('/meta/object/thing_77/erase', { reason: 'A benchmark' }));
    if (erased.length < 99 || !physical) throw new Error(`It erased ${erased.length} versions.`);
  });
  report(
    'Erase 100 versions of an item',
    erasure.took,
    'ms',
    `longest read meanwhile: ${Math.round(erasure.longest)} ms`,
  );
}
