import { Refused } from '@metaledger/client';
import type * as Replies from '../../replies';
import { counted, print, printJson, safe } from '../../terminal/terminal';
import { printAction, printDifferences, printFindings, reportRefusal } from '../reports';
import { connect, type ServerOptions } from '../server';

interface Options extends ServerOptions {
  field?: string;
  measure?: string;
  dimension?: string;
  dryRun?: boolean;
  change?: string;
  override?: boolean;
  message?: string;
}

export async function rename(type: string, name: string, to: string, options: Options): Promise<void> {
  const { field, measure, dimension, dryRun, change, override, message } = options;
  try {
    const renamed = await connect(options).post('/meta/{type}/{name}/rename', {
      path: { type, name },
      query: { dryRun, change, override },
      body: { field, measure, dimension, to, message },
    });
    if (options.json) printJson(renamed);
    else printRenamed(renamed, options);
  } catch (error) {
    if (!(error instanceof Refused) || error.code === 'INVALID_REQUEST') throw error;
    reportRefusal(options, error.reply);
  }
}

function printRenamed({ changes, edits, advisories = [], seq }: Replies.Renamed, { change }: Options): void {
  if (edits) printDifferences(edits, { whole: true });
  else for (const one of changes) printAction(one);
  printFindings(advisories);
  const items = counted(changes.length, 'item');
  if (changes.length === 0) print('Nothing to do.');
  else if (edits) print(`This would change ${items}. Nothing was written.`);
  else
    print(
      change === undefined
        ? `Committed as seq ${seq}: ${items} changed.`
        : `Put in the change ${safe(change)}: ${items} changed.`,
    );
}
