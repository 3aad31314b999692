import { api, follow, type MetaledgerClient, type Query } from '@metaledger/client';
import type * as Replies from '../../replies';
import { printRow } from '../../terminal/csv';
import { complain, print, safeJson } from '../../terminal/terminal';
import { EVENTS_SHOWN, printCommit } from '../commit-report';
import { connect, type ServerOptions } from '../server';

export interface LogOptions extends ServerOptions {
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

export async function log(options: LogOptions): Promise<void> {
  const server = connect(options);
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

async function withAllEvents(server: MetaledgerClient, { eventCount = 0, ...commit }: Commit): Promise<Commit> {
  const events = [...commit.events];
  for (let offset = events.length; offset < eventCount; offset += EVENTS_PAGE) {
    const page = await server.get('/log/{seq}/events', {
      path: { seq: String(commit.seq) },
      query: { offset, limit: EVENTS_PAGE },
    });
    events.push(...page.events);
  }
  return { ...commit, events };
}

async function* pages(
  server: MetaledgerClient,
  filter: Query,
  start: number | undefined,
  limit: number,
): AsyncGenerator<Commit> {
  for (let before = start, more = true; more;) {
    const { commits, hasMore } = await server.get('/log', {
      query: { ...filter, before, order: 'desc', limit: Math.min(limit, PAGE) },
    });
    yield* commits;
    before = commits.at(-1)?.seq;
    more = hasMore && before !== undefined;
  }
}

/** Resumes where it was when the server restarts or the feed is cut. */
async function* following(server: MetaledgerClient, filter: Query): AsyncGenerator<Commit> {
  const { seq } = await server.get('/log/head');
  let isAway = false;
  const messages = follow(server, api.get('/log/watch', { query: { ...filter, after: Number(filter.after ?? seq) } }), {
    onOpen: () => (isAway = false),
    onFailure() {
      if (!isAway) complain('The server is away. Trying again until it is back.');
      isAway = true;
    },
  });
  for await (const { data } of messages) yield JSON.parse(data) as Commit;
}

function printRows(commit: Commit): void {
  const affected = (commit.affected ?? []).map((item) => ({ event: 'Affects', ...item, version: undefined }));
  for (const event of [...commit.events, ...affected]) {
    const row = { ...commit, ...event, hash: commit.hash };
    printRow(COLUMNS.map((column) => String(row[column] ?? '')));
  }
}
