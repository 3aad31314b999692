import { join } from 'node:path';
import { EventStoreStandIn } from './eventstore-stand-in';
import { newDatabase, sharedPostgres } from './postgres';
import type { Sandbox } from './server';

export async function startStandIn(sandbox: Sandbox) {
  const standIn = await new EventStoreStandIn().start();
  sandbox.defer(() => standIn.stop());
  return standIn;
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
