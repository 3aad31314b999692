import { join } from 'node:path';
import { MetaledgerService } from '../dist/apps/metaledger/src/index.js';
import { growTo } from './history';
import { besideReads, compare, memoryMiB, objectJson, report, timed } from './measure';

async function run(sandbox, args, server?) {
  const { status, output } = await sandbox.cli(args, server);
  if (status !== 0) throw new Error(output);
}

/** Of the 10,000 objects, every tenth gets another field with each edit, and the others another label. */
const bodyOf = (name, n) => objectJson(name, `edit ${n}`).replace('"title"', n % 10 ? '"title"' : `"title_${n}"`);

/** A permission set reaches every object, so each new object and each new field is a gain of access. */
export async function evidence(sandbox) {
  const server = await sandbox.start({ env: { NODE_OPTIONS: '--max-old-space-size=384' } });
  await server.save('permission', { name: 'everyone', objects: { '*': { allowRead: true } } });
  await server.stop();
  for (const commits of [100_000, 200_000]) {
    await growTo(join(server.data, 'log.db'), commits, bodyOf);
    await server.start();
    const [key, out] = [(await server.get('/log/key')).text.trim(), sandbox.folder()];
    const { took, longest } = await besideReads(server, () => run(sandbox, ['evidence', '--out', out], server));
    report(`Evidence for ${commits.toLocaleString('en')} commits`, took / 1000, 's');
    report('  the longest read meanwhile', longest, 'ms');
    report("  the node's peak memory", memoryMiB(server, 'VmHWM'), 'MiB');
    await server.stop();
    const checking = await timed(() => run(sandbox, ['verify', '--evidence', out, '--key', key]));
    report('  checking it', checking / 1000, 's');
  }

  const service = await MetaledgerService.start({ data: server.data });
  sandbox.defer(() => service.stop());
  let rounds = 0;
  const feed = async () => {
    const name = `counter-${++rounds}`;
    service.projections.add({ name, apply: () => undefined });
    await service.projections.reach(name, service.seq, 600_000);
  };
  const rateOf = (work) => async () => (1000 * service.seq) / (await timed(work));
  const verify = () => run(sandbox, ['verify', '--data', server.data]);
  await compare('Feed a projection', 'commits/s', rateOf(feed), ['verify', rateOf(verify)], { rounds: 3, warmUps: 0 });
}
