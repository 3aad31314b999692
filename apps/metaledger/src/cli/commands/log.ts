import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type * as Replies from '../../replies';
import { itemName } from '../reports';
import { type Query, Refused, ServerClient, type ServerOptions, Unreachable } from '../server-client';
import { color, complain, print, safe, safeJson } from '../terminal';

interface Options extends ServerOptions {
  type?: string;
  name?: string;
  actor?: string;
  package?: string;
  after?: number;
  before?: number;
  since?: string;
  until?: string;
  limit?: number;
  csv?: boolean;
  follow?: boolean;
}

type Commit = Replies.LogCommit;

const PAGE = 1000;
const EVENTS_SHOWN = 20;
const EVENTS_PAGE = 5000;
const COLUMNS = [
  'seq',
  'ts',
  'actor',
  'command',
  'message',
  'event',
  'type',
  'name',
  'organizationId',
  'packageId',
  'version',
  'hash',
  'reverts',
  'rollsBackTo',
] as const;

export async function log(options: Options): Promise<void> {
  const server = new ServerClient(options);
  const { type, name, actor, package: packageId, after, limit = Infinity } = options;
  const needsAllEvents = options.json ?? options.csv;
  const filter = {
    type,
    name,
    actor,
    package: packageId,
    after,
    maxEvents: needsAllEvents ? EVENTS_PAGE : EVENTS_SHOWN,
  };
  // A list that never ends cannot be one JSON document, so `--follow` prints a commit to a line.
  const asDocument = options.json && !options.follow;
  const commits = options.follow
    ? following(server, filter)
    : pages(server, { ...filter, since: options.since, until: options.until }, options.before, limit);
  let printed = 0;
  const begin = (): void => {
    if (options.csv) printRow(COLUMNS);
    if (asDocument) print('{"commits": [');
  };
  for await (const capped of limit > 0 ? commits : []) {
    const commit = needsAllEvents ? await withAllEvents(server, capped) : capped;
    if (printed === 0) begin();
    if (options.json) print(`${asDocument && printed > 0 ? ',' : ''}${safeJson(JSON.stringify(commit))}`);
    else (options.csv ? printRows : printCommit)(commit);
    if (++printed >= limit) break;
  }
  if (printed === 0) begin();
  if (asDocument) print(']}');
}

async function withAllEvents(server: ServerClient, { eventCount = 0, ...commit }: Commit): Promise<Commit> {
  const events = [...commit.events];
  for (let offset = events.length; offset < eventCount; offset += EVENTS_PAGE) {
    const page = await server.json<Replies.CommitEvents>('GET', `log/${commit.seq}/events`, {
      offset,
      limit: EVENTS_PAGE,
    });
    events.push(...page.events);
  }
  return { ...commit, events };
}

async function* pages(
  server: ServerClient,
  filter: Query,
  start: number | undefined,
  limit: number,
): AsyncGenerator<Commit> {
  for (let before = start, more = true; more;) {
    const { commits, hasMore } = await server.json<Replies.LogPage>('GET', 'log', {
      ...filter,
      before,
      order: 'desc',
      limit: Math.min(limit, PAGE),
    });
    yield* commits;
    before = commits.at(-1)?.seq;
    more = hasMore && before !== undefined;
  }
}

/** Resumes where it was when the server restarts or the feed is cut. */
async function* following(server: ServerClient, filter: Query): AsyncGenerator<Commit> {
  const { seq } = await server.json<Replies.Head>('GET', 'log/head');
  let after = filter.after ?? seq;
  for (let told = false; ;) {
    try {
      const { body } = await server.send('GET', 'log/watch', { ...filter, after });
      told = false;
      if (!body) throw new Unreachable('The feed has no body.');
      const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { data } of events) {
        const commit = JSON.parse(data) as Commit;
        after = commit.seq;
        yield commit;
      }
    } catch (error) {
      if (error instanceof Refused && error.reply.code !== 'SERVICE_UNAVAILABLE') throw error;
      if (!told)
        complain(
          `${error instanceof Unreachable ? 'The server is away' : 'The feed was cut'}. Trying again every second.`,
        );
      told = true;
    }
    await sleep(1000);
  }
}

function printCommit(commit: Commit): void {
  const { seq, ts, actor, force, override, message, events, eventCount = events.length, affected = [] } = commit;
  const marks = `${force ? ' (forced)' : ''}${override ? ' (approvals overridden)' : ''}`;
  print(
    `${color.yellow(`seq ${seq}`)}  ${safe(ts)}  ${color.bold(safe(actor))}  ${safe(deedOf(commit))}${color.red(marks)}`,
  );
  if (message !== undefined) print(`    "${safe(message)}"`);
  for (const event of events.slice(0, EVENTS_SHOWN))
    print(`    ${color.dim(safe(event.event))} ${subjectOf(event)}`.trimEnd());
  if (eventCount > EVENTS_SHOWN) print(color.dim(`    and ${eventCount - EVENTS_SHOWN} more`));
  for (const item of affected.slice(0, EVENTS_SHOWN)) print(`    ${color.dim('affects')} ${itemName(item)}`);
  if (affected.length > EVENTS_SHOWN) print(color.dim('    and more'));
}

function subjectOf(event: Commit['events'][number]): string {
  const { type, name, organizationId, packageId = '', version, change, authors = [], approvers = [] } = event;
  return [
    type !== undefined && name !== undefined ? itemName({ type, name, organizationId }) : safe(packageId),
    version !== undefined && `v${version}`,
    ...renamesIn(event).map((rename) => `(${safe(rename)})`),
    change !== undefined && `${type === undefined ? '' : 'in '}${safe(change)}`,
    authors.length > 0 && `(written by ${safe(authors.join(', '))})`,
    approvers.length > 0 && `(approved by ${safe(approvers.join(', '))})`,
  ]
    .filter(Boolean)
    .join(' ');
}

function renamesIn({ renamedFrom, renamedTo, renamedParts, renames, part, from, to }: Replies.LogEvent): string[] {
  const listed = renamedParts ?? renames ?? (from === undefined || to === undefined ? [] : [{ part, from, to }]);
  return [
    ...(renamedFrom === undefined ? [] : [`renamed from ${renamedFrom}`]),
    ...(renamedTo === undefined ? [] : [`renamed to ${renamedTo}`]),
    ...listed.map((one) => `${one.part ?? 'item'} ${one.from} renamed to ${one.to}`),
  ];
}

const deedOf = ({ command, reverts, rollsBackTo }: Commit): string =>
  `${command}${reverts === undefined ? '' : ` of seq ${reverts}`}${rollsBackTo === undefined ? '' : ` to seq ${rollsBackTo}`}`;

function printRows(commit: Commit): void {
  const affected = (commit.affected ?? []).map((item) => ({ event: 'Affects', ...item, version: undefined }));
  for (const event of [...commit.events, ...affected]) {
    const row = { ...commit, ...event, hash: commit.hash };
    printRow(COLUMNS.map((column) => String(row[column] ?? '')));
  }
}

function printRow(cells: readonly string[]): void {
  // A spreadsheet runs a cell that starts like a formula, even after spaces, unless an apostrophe comes first.
  const texts = cells.map((text) => safe(text).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'"));
  process.stdout.write(stringify([texts], { record_delimiter: 'windows', quoted_match: /[; ]/ }));
}
