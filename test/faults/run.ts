import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { openLog, recordsOf } from '@metaledger/event-log';
import { ok } from '../support/client';
import { Postgres } from '../support/postgres';
import { FaultyProxy } from '../support/proxy';
import { eventually, type Sandbox } from '../support/server';
import { startStandIn } from '../support/stores';
import { Model } from './model';
import { type Outcome, outcomeOf, seeded, sendRandom } from './workload';

export interface FaultRun {
  store: 'sqlite' | 'postgres' | 'eventstore';
  seed: number;
  /** It runs until both are reached, or `limitMs` has passed. */
  faults: number;
  commands: number;
  limitMs: number;
  /** Makes the stand-in ignore expected revisions. */
  broken?: boolean;
}

const NODES = 3;
const CLIENTS = 12;

async function startStore(sandbox: Sandbox, { store, broken = false }: FaultRun) {
  if (store === 'sqlite') return { url: `sqlite:${join(sandbox.folder(), 'log.db')}` };
  const server = store === 'postgres' ? await Postgres.create() : await startStandIn(sandbox);
  if (server instanceof Postgres) sandbox.defer(() => server.destroy());
  else server.streams.ignoresExpectedRevision = broken;
  return { url: server.url, server };
}

function faultsFor(nodes, proxies, server, random) {
  const briefly = () => sleep(random.between(50, 400));
  const spoil = (mode) => async () => {
    const proxy = random.pick(proxies);
    proxy.mode = mode;
    await briefly();
    proxy.cut();
  };
  const ofNodes = {
    kill: () => random.pick(nodes).restart({}, 'SIGKILL'),
    async pause() {
      const { child } = random.pick(nodes);
      child.kill('SIGSTOP');
      // Now and then it outlasts the node's own timeouts.
      await (random.between(1, 6) === 1 ? sleep(2500) : briefly());
      child.kill('SIGCONT');
    },
  };
  if (!server) return ofNodes;
  return {
    ...ofNodes,
    'lost replies': spoil('deaf'),
    'lost requests': spoil('silent'),
    async 'cut connections'() {
      const proxy = random.pick(proxies);
      proxy.cut('refusing');
      await briefly();
      proxy.cut();
    },
    async 'store restart'() {
      await server.stop();
      await briefly();
      await server.start();
    },
  };
}

/** Three real processes, concurrent clients and injected faults. The seed fixes the commands and the faults, though not how they interleave. */
export async function runFaults(sandbox: Sandbox, run: FaultRun) {
  const { url, server } = await startStore(sandbox, run);
  const proxies = server ? await Promise.all(Array.from({ length: NODES }, () => FaultyProxy.to(url))) : [];
  sandbox.defer(() => proxies.forEach((proxy) => proxy.close()));
  const nodes = [];
  const host = {
    executable: join(__dirname, 'host-node.mjs'),
    env: { PROJECTION_FILE: join(sandbox.folder(), 'a.db') },
  };
  for (let at = 0; at < NODES; at++)
    nodes.push(await sandbox.start({ store: proxies[at]?.url ?? url, ...(at === 0 && host) }));

  const reviewer = await nodes[0].withRoles('reviewer', ['admin']);
  const outcomes: Outcome[] = [];
  const injected: Record<string, number> = {};
  const deadline = Date.now() + run.limitMs;
  let faults = 0;
  let answered = 0;
  const isOver = () => Date.now() > deadline || (faults >= run.faults && answered >= run.commands);

  const client = async (number) => {
    const random = seeded(run.seed * 1000 + number);
    for (let count = 0; !isOver(); count++) {
      const id = `c${number}-${count}`;
      const reply = await sendRandom(
        random,
        random.pick(nodes),
        reviewer.token,
        id,
        Math.floor(outcomes.length / 100),
      ).catch(() => undefined);
      outcomes.push(outcomeOf(id, reply));
      if (reply && reply.status !== 503) answered++;
      else await sleep(10);
    }
  };
  const saboteur = async () => {
    const random = seeded(run.seed);
    const kinds = Object.entries(faultsFor(nodes, proxies, server, random));
    for (; run.faults > 0 && !isOver(); faults++) {
      await sleep(random.between(100, 500));
      // Each kind comes once before chance takes over.
      const [kind, inject] = kinds[faults] ?? random.pick(kinds);
      await inject();
      injected[kind] = (injected[kind] ?? 0) + 1;
    }
  };
  await Promise.all([saboteur(), ...Array.from({ length: CLIENTS }, (_, number) => client(number))]);

  const model = await check(url, run.broken ? [] : nodes, outcomes);
  if (!run.broken) model.violations.push(...(await checkProjection(sandbox, nodes[0], model.head.seq)));
  const count = (told) => outcomes.filter((outcome) => outcome.told === told).length;
  return {
    violations: model.violations,
    faults,
    injected,
    sent: outcomes.length,
    answered,
    committed: count('committed'),
    unknown: count('unknown'),
    seq: model.head.seq,
    merges: model.merges,
  };
}

async function check(url, nodes, outcomes) {
  // One last write fences off any append that was still on its way.
  if (nodes[0])
    await eventually(() => nodes[0].save('hook', { name: 'fence', label: 'fence' }, '?override=true&message=fence'));
  const model = new Model();
  const log = await openLog(url);
  for await (const record of recordsOf(log, 'catalog')) model.apply(record);
  await log.close();
  model.compareOutcomes(outcomes);
  for (const [at, node] of nodes.entries())
    model.compareNode(`node ${at + 1}`, await eventually(() => node.head()), ok(await node.get('/export')));
  return model;
}

/** The projection that lived through the faults must equal one that is built afresh. */
async function checkProjection(sandbox, host, head) {
  const contents = async () => {
    const database = new Database(host.options.env.PROJECTION_FILE, { readonly: true });
    sandbox.defer(() => database.close());
    await eventually(() => {
      if (database.prepare('select max(seq) from commits').pluck().get() !== head) throw new Error('It still lags.');
    }, 120_000);
    return database.prepare('select json from commits order by rowid').pluck().all();
  };
  const lived = await contents();
  await host.restart({ env: { PROJECTION_FILE: join(sandbox.folder(), 'b.db') } }, 'SIGKILL');
  const fresh = await contents();
  const at = lived.findIndex((json, place) => json !== fresh[place]);
  return lived.length === head && at < 0
    ? []
    : [`the projection has ${lived.length} of ${head} commits, and differs at ${at + 1}`];
}
