import { Refused } from '@metaledger/client';
import type * as Replies from '../../replies';
import { color, print, printJson, safe } from '../../terminal/terminal';
import { itemName, reportRefusal } from '../reports';
import { connect, type ServerOptions } from '../server';

interface Options extends ServerOptions {
  versions?: number[];
  reason: string;
  dryRun?: boolean;
}

export async function erase(type: string, name: string, options: Options): Promise<void> {
  const { versions, reason, dryRun } = options;
  try {
    const reply = await connect(options).post('/meta/{type}/{name}/erase', {
      path: { type, name },
      query: { dryRun },
      body: { versions, reason },
    });
    if (options.json) printJson(reply);
    else printErased(reply);
  } catch (error) {
    if (!(error instanceof Refused) || error.code === 'INVALID_REQUEST') throw error;
    reportRefusal(options, error.reply);
  }
}

function printErased({ erased, others, kept, physical, seq, dryRun }: Replies.Erased): void {
  for (const version of erased) print(color.red(`- version ${version}`));
  for (const line of new Set(others.map((other) => `- ${itemName(other)} ${placeOf(other)}, at seq ${other.seq}`)))
    print(color.red(line));
  for (const { reason } of kept) print(`${safe(reason)} It stays.`);
  if (erased.length + others.length === 0)
    print(`Nothing more to erase.${physical && !dryRun ? ' The store is free of all that was erased before.' : ''}`);
  else print(dryRun ? 'These would be erased. Nothing was written.' : `Erased by seq ${seq}.`);
  if (!physical)
    print(
      color.yellow(
        "No node serves erased bodies, but the store still has their bytes. On EventStoreDB, restore a backup under a new prefix. Elsewhere, see the cause in the server's log, and run this again.",
      ),
    );
}

export const placeOf = ({ version, change }: { version?: number; change?: string }): string =>
  version !== undefined ? `v${version}` : change === undefined ? 'in code' : `in the change ${safe(change)}`;
