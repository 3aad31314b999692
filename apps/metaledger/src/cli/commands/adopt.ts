import { print, printJson, safe } from '../../terminal/terminal';
import { printChange } from '../reports';
import { connect, type ServerOptions } from '../server';

export async function adopt(
  datasource: string,
  options: ServerOptions & { empty?: boolean; dryRun?: boolean; message?: string },
): Promise<void> {
  const { empty, dryRun, message } = options;
  const reply = await connect(options).post('/datasources/{datasource}/adopt', {
    path: { datasource },
    query: { empty, dryRun, message },
  });
  if (options.json) {
    printJson(reply);
    return;
  }
  for (const { name, organizationId, outcome } of reply.places) {
    const subject = safe(organizationId === undefined ? name : `${name} (${organizationId})`);
    printChange(
      outcome === 'adopted' ? 'create' : 'delete',
      outcome === 'adopted' ? subject : `what the other log had as ${subject}, left out of reach`,
    );
  }
  if (reply.total > reply.places.length) print(`And ${reply.total - reply.places.length} more.`);
  print(
    dryRun
      ? 'Nothing was changed.'
      : `The database that this node has for ${safe(datasource)} now belongs to this log.`,
  );
}
