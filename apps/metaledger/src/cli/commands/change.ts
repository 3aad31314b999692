import { api, type Call, Refused, type Reply } from '@metaledger/client';
import type * as Replies from '../../replies';
import { color, counted, print, printJson, printTable, safe } from '../../terminal/terminal';
import { printFigures } from '../figure-report';
import {
  changeCounts,
  itemName,
  printAccess,
  printAction,
  printDifferences,
  printFindings,
  printOutcomes,
  reportRefusal,
  shownValue,
} from '../reports';
import { connect, type ServerOptions } from '../server';

interface Options extends ServerOptions {
  digest?: string;
  force?: boolean;
  mergeOrganizations?: boolean;
  override?: boolean;
  message?: string;
}

const review = (change: string, options: Options): Promise<Reply<'getChange'>> =>
  connect(options).get('/changes/{change}', { path: { change } });

/** Undefined for a change that has ended, and for a caller who may not read records. */
async function figuresOf(
  { name, status }: Replies.Change,
  options: Options,
): Promise<Replies.MovedFigures | undefined> {
  if (status !== 'open') return undefined;
  return connect(options)
    .get('/changes/{change}/figures', { path: { change: name } })
    .catch((error: unknown) => {
      if (error instanceof Refused && error.code === 'FORBIDDEN') return undefined;
      throw error;
    });
}

export async function list(options: ServerOptions & { status?: Replies.Change['status'] }): Promise<void> {
  const server = connect(options);
  const changes: Replies.ChangeSummary[] = [];
  for (let total = 1; changes.length < total;) {
    const query = { status: options.status, limit: 1000, offset: changes.length };
    const page = await server.get('/changes', { query });
    changes.push(...page.changes);
    total = page.total;
  }
  const rows = changes.map(({ name, organizationId = '-', status, itemCount, authors, title = '' }) =>
    [name, organizationId, status, String(itemCount), authors.join(',') || '-', title].map(safe),
  );
  if (options.json) printJson({ changes, total: changes.length });
  else printTable(['NAME', 'ORGANIZATION', 'STATUS', 'ITEMS', 'AUTHORS', 'TITLE'], rows);
}

export async function show(name: string, options: Options): Promise<void> {
  const change = await review(name, options);
  const figures = await figuresOf(change, options);
  if (options.json) printJson({ ...change, figures: figures?.figures, uncheckedFigures: figures?.unchecked });
  else printReview(change, figures);
}

export async function approve(name: string, options: Options): Promise<void> {
  const seen = options.digest === undefined && (await review(name, options));
  if (seen && !options.json) printReview(seen, await figuresOf(seen, options));
  const body = { digest: seen ? seen.digest : (options.digest ?? ''), message: options.message };
  if (await act(api.post('/changes/{change}/approve', { path: { change: name }, body }), options))
    print(`Approved ${safe(name)}.`);
}

export async function merge(name: string, options: Options): Promise<void> {
  const { digest, force, message, override, mergeOrganizations } = options;
  const call = api.post('/changes/{change}/merge', {
    path: { change: name },
    query: { override, organizations: mergeOrganizations ? 'merge' : undefined },
    body: { digest, force, message },
  });
  const merged = await act(call, options);
  if (!merged) return;
  for (const change of merged.changes) printAction(change);
  printOutcomes(merged);
  printFindings(merged.advisories ?? []);
  const effect = merged.changes.length > 0 ? changeCounts(merged.changes) : 'it changed no item';
  print(`Merged ${safe(name)} as seq ${merged.seq}: ${effect}.`);
}

export async function close(name: string, options: Options): Promise<void> {
  const call = api.post('/changes/{change}/close', { path: { change: name }, body: { message: options.message } });
  if (await act(call, options)) print(`Closed ${safe(name)}.`);
}

/** The reply, unless it has been printed as JSON or as a refusal. */
async function act<Data>(call: Call<Data>, options: Options): Promise<Data | undefined> {
  try {
    const reply = await connect(options).send(call);
    if (!options.json) return reply;
    printJson(reply);
  } catch (error) {
    if (!(error instanceof Refused) || error.code === 'INVALID_REQUEST') throw error;
    reportRefusal(options, error.reply);
  }
  return undefined;
}

function printReview(change: Replies.Change, figures?: Replies.MovedFigures): void {
  const { name, title, description, status, authors, conflicts, approvals, comments, hiddenItems } = change;
  print(`${color.bold(safe(name))} (${status})${title ? `: ${safe(title)}` : ''}`);
  for (const line of description?.split(/\r?\n/) ?? []) print(safe(line));
  print(`Authors: ${safe(authors.join(', ')) || 'none yet'}`);
  printDifferences([...change.packages, ...change.items], { whole: true });
  if (hiddenItems > 0) print(`Your roles do not let you see ${counted(hiddenItems, 'item')} of it.`);
  for (const { item, path, change: own, live } of conflicts)
    print(
      color.red(
        `Conflict in ${itemName(item)}${path && ` at ${safe(path)}`}: the change has ${shownValue(own)}, and live is ${shownValue(live)}`,
      ),
    );
  printAccess(change);
  if (figures) printFigures(figures);
  else if (status === 'open' && change.items.some(({ type }) => type === 'dataset' || type === 'dashboard'))
    print('Figures are not compared, since your roles do not let you read records.');
  printFindings(change.findings);
  for (const { actor, message = '' } of comments) print(`${safe(actor)} commented: ${safe(message)}`);
  for (const { actor, current, message } of approvals)
    print(`${safe(actor)} approved${current ? '' : ' an earlier digest'}${message ? `: ${safe(message)}` : '.'}`);
  if (status !== 'open') return;
  if (change.itemCount === 0) print(color.yellow('It has no edits.'));
  if (change.missingApprovals > 0) print(`It needs ${counted(change.missingApprovals, 'more approval')}.`);
  print(change.mergeable ? `It can be merged${change.needsForce ? ' with --force' : ''}.` : 'It cannot be merged yet.');
  print(color.dim(`Digest: ${change.digest}`));
}
