import { print, printJson } from '../../terminal/terminal';
import { changeCounts, printDifferences } from '../reports';
import { connect, type ServerOptions } from '../server';

/** Prints the body. `--json` prints the whole reply, with its hash and origin. */
export async function show(type: string, name: string, options: ServerOptions & { at?: string }): Promise<void> {
  const reply = await connect(options).get('/meta/{type}/{name}', { path: { type, name }, query: { at: options.at } });
  printJson(options.json ? reply : reply.item);
}

export async function diff(options: ServerOptions & { from?: string; to?: string }): Promise<void> {
  const reply = await connect(options).get('/log/diff', { query: { from: options.from, to: options.to } });
  if (options.json) printJson(reply);
  else {
    printDifferences(reply.changes);
    print(`From seq ${reply.from} to seq ${reply.to}: ${changeCounts(reply.changes)}.`);
  }
}
