import { Refused } from '@metaledger/client';
import { complain, counted, print, printJson, printTable, safe } from '../../terminal/terminal';
import { reportRefusal } from '../reports';
import { connect, type ServerOptions } from '../server';
import type * as Replies from '../../replies';

export async function list(options: ServerOptions): Promise<void> {
  const server = connect(options);
  const { organizations, total, unreachable } = await server.get('/organizations', { query: { limit: 1000 } });
  for (let page = organizations; page.length > 0 && organizations.length < total;) {
    page = (await server.get('/organizations', { query: { limit: 1000, offset: organizations.length } })).organizations;
    organizations.push(...page);
  }
  if (options.json) {
    printJson({ organizations, total, unreachable });
    return;
  }
  const rows = organizations.map(({ id, items, drafts, changes, tokens, records, findings }) => {
    const attention = Object.entries(findings).map(([rule, count]) => `${count} ${rule}`);
    return [id, items, drafts, changes, tokens, records, attention.join(', ') || '-'].map((cell) => safe(String(cell)));
  });
  printTable(['ID', 'ITEMS', 'DRAFTS', 'CHANGES', 'TOKENS', 'RECORDS', 'TO ATTEND TO'], rows);
  warnOfUnreachable(unreachable);
}

export async function remove(
  organization: string,
  options: ServerOptions & { force?: boolean; dryRun?: boolean; erase?: boolean; message?: string },
): Promise<void> {
  const { force, dryRun, erase, message } = options;
  try {
    const reply = await connect(options).delete('/organizations/{organization}', {
      path: { organization },
      query: { force, dryRun, erase, message },
    });
    if (options.json) printJson(reply);
    else printRemoved(reply);
  } catch (error) {
    if (!(error instanceof Refused) || error.status !== 409) throw error;
    reportRefusal(options, { ...error.reply, message: error.reply.message.replace('Send force=true', 'Add --force') });
  }
}

function printRemoved({
  removed,
  dryRun,
  erased,
  physical,
  kept = [],
  deletedDatasources,
  unreachable,
}: Replies.OrganizationRemoved): void {
  const listed = Object.entries(removed)
    .map(([what, count]) => counted(count, what.slice(0, -1)))
    .join(', ');
  if (Object.values(removed).every((count) => count === 0)) print('No organization with that id has anything.');
  else print(dryRun ? `This would remove ${listed}. Nothing was changed.` : `Removed ${listed}.`);
  if (erased !== undefined) print(`Erased the bodies of ${counted(erased, 'item')}.`);
  for (const reason of kept) print(safe(reason));
  if (physical === false) complain('No node serves erased bodies, but the store still has their bytes.');
  if (deletedDatasources)
    complain(
      `Any rows in the deleted ${safe(deletedDatasources.join(', '))} stay. Roll those back and run this again to remove them.`,
    );
  warnOfUnreachable(unreachable);
}

function warnOfUnreachable(datasources: readonly string[] | undefined): void {
  if (datasources) complain(`The records in ${safe(datasources.join(', '))} could not be counted.`);
}
