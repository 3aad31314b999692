import type * as Replies from '../../replies';
import { changeCounts, printDifferences } from '../reports';
import { ServerClient, type ServerOptions } from '../server-client';
import { print, printJson } from '../terminal';

/** Prints the body. `--json` prints the whole reply, with its hash and origin. */
export async function show(type: string, name: string, options: ServerOptions & { at?: string }): Promise<void> {
  const reply = await new ServerClient(options).json<Replies.Item>(
    'GET',
    `meta/${encodeURIComponent(type)}/${encodeURIComponent(name)}`,
    { at: options.at },
  );
  printJson(options.json ? reply : reply.item);
}

export async function diff(options: ServerOptions & { from?: string; to?: string }): Promise<void> {
  const reply = await new ServerClient(options).json<Replies.LogDiff>('GET', 'log/diff', {
    from: options.from,
    to: options.to,
  });
  if (options.json) printJson(reply);
  else {
    printDifferences(reply.changes);
    print(`From seq ${reply.from} to seq ${reply.to}: ${changeCounts(reply.changes)}.`);
  }
}
