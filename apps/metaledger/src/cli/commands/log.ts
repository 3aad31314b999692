import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type * as Replies from '../../replies';
import { EVENTS_SHOWN, printCommit } from '../commit-report';
import { type Query, Refused, ServerClient, type ServerOptions, Unreachable } from '../server-client';
import { complain, print, safe, safeJson } from '../terminal';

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
