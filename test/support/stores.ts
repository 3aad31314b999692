import { join } from 'node:path';
import { EventStoreStandIn, StandInCluster } from './eventstore-stand-in';
import { newDatabase, sharedPostgres } from './postgres';
import type { Sandbox } from './server';

export async function startStandIn(sandbox: Sandbox, settings: Partial<EventStoreStandIn> = {}, cluster?) {
  const standIn = await Object.assign(new EventStoreStandIn(cluster), settings).start();
  sandbox.defer(() => standIn.stop());
  return standIn;
}

export async function startStandInCluster(sandbox: Sandbox) {
  const cluster = new StandInCluster();
  for (let members = 0; members < 3; members++) await startStandIn(sandbox, {}, cluster);
  return cluster;
}

/** Each kind of store, and how to get the URL of an empty one. */
export const STORES = [
  { kind: 'SQLite', available: true, create: async (sandbox: Sandbox) => `sqlite:${join(sandbox.folder(), 'log.db')}` },
  { kind: 'PostgreSQL', available: sharedPostgres, create: () => newDatabase() },
  {
    kind: 'the EventStoreDB stand-in',
    available: true,
    create: async (sandbox: Sandbox) => (await startStandIn(sandbox)).url,
  },
];
