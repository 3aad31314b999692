import type { Command } from 'commander';
import { COMMIT_COLUMNS, rowsOfCommit } from '@metaledger/audit/tables/commit-rows';
import { api, follow, type MetaledgerClient, type Query } from '@metaledger/client';
import type * as Replies from '../../replies';
import { printRow, printRows } from '../../terminal/csv';
import { wrongCall } from '../../terminal/failure';
import { complain, print, safeJson } from '../../terminal/terminal';
import { EVENTS_SHOWN, printCommit } from '../commit-report';
import { historyOf, type HistorySource, type LogFilter, type SourceOptions } from '../history-source';
import { withHistory } from '../with-history';
import { connect } from '../server';

export interface LogOptions extends SourceOptions, LogFilter {
  csv?: boolean;
  follow?: boolean;
}

type Commit = Replies.LogCommit;

const PAGE = 1000;
const EVENTS_PAGE = 5000;
export function log(options: LogOptions, command: Command): Promise<void> {
  if (options.follow && command.getOptionValueSource('store') === 'cli')
    throw wrongCall('--follow needs a server, and cannot go with --store.');
  // A feed needs a server, so `--data` only says where its token is.
  return options.follow
    ? printLog(options, historyOf(connect(options)))
    : withHistory(options, command, (source) => printLog(options, source));
}

async function printLog(options: LogOptions, source: HistorySource): Promise<void> {
  const { type, name, actor, package: packageId, override, force, change, approver, after, limit = Infinity } = options;
  const needsAllEvents = options.json ?? options.csv;
  const maxEvents = needsAllEvents ? EVENTS_PAGE : EVENTS_SHOWN;
  const filter = { type, name, actor, package: packageId, override, force, change, approver, after, maxEvents };
  // A list that never ends cannot be one JSON document, so `--follow` prints a commit to a line.
  const asDocument = options.json && !options.follow;
  const commits = options.follow
    ? following(connect(options), filter)
    : pages(source, { ...filter, since: options.since, until: options.until }, options.before, limit);
  let printed = 0;
  const begin = (): void => {
    if (options.csv) printRow(COMMIT_COLUMNS);
    if (asDocument) print('{"commits": [');
  };
  for await (const capped of limit > 0 ? commits : []) {
    const commit = needsAllEvents ? await withAllEvents(source, capped) : capped;
    if (printed === 0) begin();
    if (options.json) print(`${asDocument && printed > 0 ? ',' : ''}${safeJson(JSON.stringify(commit))}`);
    else if (options.csv) printRows(rowsOfCommit(commit));
    else printCommit(commit);
    if (++printed >= limit) break;
  }
  if (printed === 0) begin();
  if (asDocument) print(']}');
}

async function withAllEvents(source: HistorySource, { eventCount = 0, ...commit }: Commit): Promise<Commit> {
  const events = [...commit.events];
  for (let offset = events.length; offset < eventCount; offset += EVENTS_PAGE) {
    const page = await source.events(commit.seq, { offset, limit: EVENTS_PAGE });
    events.push(...page.events);
  }
  return { ...commit, events };
}

async function* pages(
  source: HistorySource,
  filter: LogFilter,
  start: number | undefined,
  limit: number,
): AsyncGenerator<Commit> {
  for (let before = start, more = true; more;) {
    const { commits, hasMore } = await source.newestFirst({ ...filter, before, limit: Math.min(limit, PAGE) });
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
