import { pipeline } from 'node:stream/promises';
import { demand, quote, Refusal } from '@metaledger/catalog';
import { type JsonText, Replies } from '@metaledger/service';
import { type BeforeApplicationShutdown, Inject } from '@nestjs/common';
import { ApiController, Routes } from '../http/api-controller';
import { Authenticator } from '../http/authenticator';
import { MessageBody, PageQuery, ReadQuery, WriteQuery } from '../http/common-dtos';
import { Choice, Text, Whole } from '../http/dto';
import { GATE_ERRORS } from '../http/errors';
import { sendEvents } from '../http/event-stream';
import { headerOf, takeOver } from '../http/platform';
import { CustomReply } from '../http/responder';
import { type Call, Route } from '../http/route';
import { LimitQuery } from './items.dto';

class WatchQuery extends ReadQuery {
  @Whole('Only the commits after this seq') after?: number;
  @Text('Only the commits that touch this type') type?: string;
  @Text('Only the commits that touch this name') name?: string;
  @Text('Only the commits of this actor') actor?: string;
  @Text('Only the commits that touch this package') package?: string;
  @Whole('Gives only the first events of each commit, and `eventCount`') maxEvents?: number;
}

class LogQuery extends WatchQuery {
  @Whole('Only the commits before this seq') before?: number;
  @Text('Only the commits at or after this ISO time') since?: string;
  @Text('Only the commits at or before this ISO time') until?: string;
  @Whole('100 by default, 1,000 at most. A page of large commits has fewer', { min: 1 }) limit?: number;
  @Choice('The default is oldest first', ['asc', 'desc']) order?: 'asc' | 'desc';
}

class LogDiffQuery extends PageQuery {
  @Text('A seq or an ISO time; by default the commit before `to`') from?: string;
  @Text('A seq or an ISO time; by default now') to?: string;
  @Text('Only the items of this type') type?: string;
  @Text('Only the items of this name') name?: string;
}

class RefusalsQuery extends LimitQuery {
  @Text('Only the refusals of this actor') actor?: string;
  @Text('Only the refusals about this type') type?: string;
  @Text('Only the refusals about this name') name?: string;
  @Text('Only the refusals about this package') package?: string;
  @Text('Only the refusals at or after this ISO time') since?: string;
  @Text('Only the refusals at or before this ISO time') until?: string;
  @Text('Only the refusals before the one with this `id`') before?: string;
  @Whole('How many to skip') offset?: number;
}

class EventsQuery extends ReadQuery {
  @Whole('1,000 by default, 10,000 at most') limit?: number;
  @Whole('How many to skip') offset?: number;
}

function seqFrom(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new Refusal('INVALID_REQUEST', `${quote(text)} is not a seq.`);
  return Number(text);
}

@ApiController()
export class LogController extends Routes implements BeforeApplicationShutdown {
  @Inject(Authenticator) private readonly authenticator!: Authenticator;
  private readonly feeds = new Set<AbortController>();

  /** A feed never ends by itself, and would keep the server from closing. */
  beforeApplicationShutdown(): void {
    for (const feed of this.feeds) feed.abort();
  }

  @Route({
    method: 'GET',
    path: 'log',
    id: 'listCommits',
    summary: 'A page of the log',
    needs: 'audit',
    query: LogQuery,
    reply: Replies.LogPage,
  })
  page({ caller, options, query: { package: packageId, order, ...query } }: Call<never, LogQuery>): Promise<JsonText> {
    return this.service.log.pageJson(caller, { ...options, ...query, packageId, descending: order === 'desc' });
  }

  @Route({
    method: 'GET',
    path: 'log/head',
    id: 'getHead',
    summary: 'The last commit. Keep it elsewhere to prove the log later',
    needs: 'audit',
    query: ReadQuery,
    reply: Replies.Head,
  })
  head({ caller }: Call): Promise<Replies.Head> {
    return this.service.log.head(caller);
  }

  @Route({
    method: 'GET',
    path: 'log/diff',
    id: 'diffCatalog',
    summary: 'How the whole catalog differs between two moments',
    needs: 'audit',
    query: LogDiffQuery,
    reply: Replies.LogDiff,
  })
  diff({ caller, options, query }: Call<never, LogDiffQuery>): Promise<Replies.LogDiff> {
    return this.service.log.diff(caller, { ...options, ...query });
  }

  @Route({
    method: 'GET',
    path: 'log/refusals',
    id: 'listRefusals',
    summary: 'Who was refused what, newest first',
    needs: 'audit',
    query: RefusalsQuery,
    reply: Replies.Refusals,
  })
  refusals({
    caller,
    options,
    query: { package: packageId, ...query },
  }: Call<never, RefusalsQuery>): Promise<Replies.Refusals> {
    return this.service.log.refusals(caller, { ...options, ...query, packageId });
  }

  @Route({
    method: 'GET',
    path: 'log/export',
    id: 'exportLog',
    summary: 'The log with its bodies, a commit to a line',
    needs: 'audit-all',
    query: ReadQuery,
    reply: { contentType: 'application/x-ndjson' },
  })
  async export({ caller }: Call): Promise<CustomReply> {
    const lines = await this.service.log.exportBytes(caller);
    return new CustomReply((response) =>
      pipeline(lines, takeOver(response, 'application/x-ndjson')).catch((error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
      }),
    );
  }

  @Route({
    method: 'GET',
    path: 'log/watch',
    id: 'watchLog',
    summary: 'A server-sent event for each commit. `Last-Event-ID` resumes',
    needs: 'audit',
    query: WatchQuery,
    reply: { contentType: 'text/event-stream' },
  })
  async watch({
    caller,
    options,
    request,
    query: { package: packageId, ...query },
  }: Call<never, WatchQuery>): Promise<CustomReply> {
    const resumed = headerOf(request, 'last-event-id');
    const stop = new AbortController();
    const position = resumed ? seqFrom(resumed) : query.after;
    const feed = await this.service.log.followJson(
      caller,
      { ...options, ...query, packageId, after: position },
      stop.signal,
    );
    const stillAllowed = async (): Promise<void> => {
      demand(await this.authenticator.callerOf(request), 'audit');
    };
    return new CustomReply((response) => {
      this.feeds.add(stop);
      response.header('x-accel-buffering', 'no');
      response.header('connection', 'close');
      return sendEvents(takeOver(response, 'text/event-stream'), {
        events: feed.commits,
        startId: position === undefined ? feed.after : undefined,
        stillAllowed,
        stop,
      }).finally(() => this.feeds.delete(stop));
    });
  }

  @Route({
    method: 'GET',
    path: 'log/:seq/events',
    id: 'listCommitEvents',
    summary: "A page of one commit's events",
    needs: 'audit',
    query: EventsQuery,
    reply: Replies.CommitEvents,
    errors: ['COMMIT_NOT_FOUND'],
  })
  events({ caller, options, params, query }: Call<'seq', EventsQuery>): Promise<Replies.CommitEvents> {
    return this.service.log.events(caller, { ...options, ...query, seq: seqFrom(params.seq) });
  }

  @Route({
    method: 'POST',
    path: 'log/:seq/revert',
    id: 'revertCommit',
    summary: 'Appends the inverse of any commit',
    needs: 'publish',
    command: 'revert',
    query: WriteQuery,
    body: MessageBody,
    reply: Replies.Reverted,
    errors: [...GATE_ERRORS, 'COMMIT_NOT_FOUND'],
  })
  revert({ caller, options, params }: Call<'seq'>): Promise<Replies.Reverted> {
    return this.service.reverts.revert(caller, { ...options, seq: seqFrom(params.seq) });
  }
}
