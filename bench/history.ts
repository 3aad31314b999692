import { join } from 'node:path';
import { chain, hashOf, openLog } from '@metaledger/event-log';
import { ok } from '../test/support/client';
import { median, memoryMiB, objectJson, report, timed } from './measure';

const ITEMS = 10_000;

const grown = new Map();

/** Lengthens a log with the commits that saves would write, which is far quicker than sending them. */
export async function growTo(file, commits, bodyOf = (name, n) => objectJson(name, `edit ${n}`)) {
  const log = await openLog(`sqlite:${file}`);
  const { code } = JSON.parse((await log.read('catalog', 1, 1, { payloads: false }))[0].header);
  const bodyAt = (n) => bodyOf(`thing_${n % ITEMS}`, n);
  let head = await log.head('catalog');
  // A server may have added commits of its own, so the edits are counted apart.
  let edits = grown.get(file) ?? 0;
  while (head.seq < commits) {
    const [after, records] = [head, []];
    while (records.length < 5000 && head.seq < commits) {
      const n = edits++;
      const event = {
        event: 'ItemSaved',
        type: 'object',
        name: `thing_${n % ITEMS}`,
        version: Math.floor(n / ITEMS) + 1,
        hash: hashOf(bodyAt(n)),
        parentHash: n < ITEMS ? undefined : hashOf(bodyAt(n - ITEMS)),
      };
      const content = {
        actor: `bot-${n % 20}`,
        credential: { tokenId: '0123456789abcdef' },
        requestId: `0123456789ab-${n.toString(36)}`,
        command: 'save',
        code,
        events: [event],
      };
      records.push((head = chain(head, new Date().toISOString(), content, [bodyAt(n)]).record));
    }
    await log.append('catalog', after, records);
  }
  grown.set(file, edits);
  await log.close();
}

export async function history(sandbox) {
  const server = await sandbox.start();
  await server.stop();
  for (const commits of [100_000, 1_000_000]) {
    await growTo(join(server.data, 'log.db'), commits);
    const boots = [];
    let peak = 0;
    for (let round = 0; round < 6; round++) {
      boots.push(await timed(() => server.start()));
      peak = memoryMiB(server, 'VmHWM');
      await server.stop();
    }
    // The first one fills the file cache.
    report(`Boot on ${commits.toLocaleString('en')} commits, 10,000 items`, median(boots.slice(1)), 'ms');
    report('  peak memory', peak, 'MiB');
  }
  await server.start();

  const sample = async (routeFor, count = 20) => {
    const times = [];
    for (let n = 1; n <= count; n++) times.push(await timed(async () => ok(await server.get(routeFor(n)))));
    return median(times);
  };
  report(
    'One item at a past seq',
    await sample((n) => `/meta/object/thing_${n * 37}?at=${ITEMS + n * 4900}`, 200),
    'ms',
  );
  const filters = [
    '',
    'order=desc',
    'actor=bot-3',
    'type=object&after=500000',
    'name=thing_77',
    'type=object&name=thing_77&actor=bot-3',
    'actor=bot-3&package=none',
  ];
  const pages = [];
  for (const filter of filters) pages.push(await sample(() => `/log?${filter}`));
  report(`A page of the log, the slowest of ${filters.length} filters`, Math.max(...pages), 'ms');

  let [isDone, longest] = [false, 0];
  const reading = (async () => {
    while (!isDone) longest = Math.max(longest, await timed(() => server.read('object', 'thing_1')));
  })();
  const download = async (n) =>
    (
      await fetch(`${server.url}/api/v1/export?at=${n * 150_000}`, {
        headers: { authorization: `Bearer ${server.token}` },
      })
    ).body!.pipeTo(new WritableStream());
  const exports = [];
  for (let n = 1; n <= 5; n++) exports.push(await timed(() => download(n)));
  isDone = true;
  await reading;
  report('The whole catalog at a past seq', median(exports), 'ms');
  report('  the longest read meanwhile', longest, 'ms');

  await server.stop();
  const verifying = await timed(async () => {
    const { status, output } = await sandbox.cli(['verify', '--data', server.data]);
    if (status !== 0) throw new Error(output);
  });
  report('Verify', 1e9 / verifying, 'commits/s');
}
