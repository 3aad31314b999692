import type { Command } from 'commander';
import { print, printJson, safe } from '../../terminal/terminal';
import type { HistorySource, SourceOptions } from '../history-source';
import { withHistory } from '../with-history';
import { changeCounts, printChange, printDifferences, printKeys } from '../reports';

/** Prints the body. `--json` prints the whole reply, with its hash and origin. */
export function show(
  type: string,
  name: string,
  options: SourceOptions & { at?: string },
  command: Command,
): Promise<void> {
  return withHistory(options, command, async (source) => {
    const reply = await source.item(type, name, options.at);
    printJson(options.json ? reply : reply.item);
  });
}

export function diff(options: SourceOptions & Parameters<HistorySource['diff']>[0], command: Command): Promise<void> {
  const { from, to, type, name } = options;
  return withHistory(options, command, async (source) => {
    const reply = await source.diff({ from, to, type, name });
    if (options.json) printJson(reply);
    else {
      for (const { setting, packageId, ...difference } of reply.settings ?? []) {
        printChange(difference.action, safe(`${setting} ${packageId ?? ''}`.trim()));
        printKeys(difference);
      }
      printDifferences(reply.changes);
      print(`From seq ${reply.from} to seq ${reply.to}: ${changeCounts(reply.changes)}.`);
    }
  });
}
