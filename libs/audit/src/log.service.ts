import { Injectable } from '@nestjs/common';
import { concatAll, from, Observable } from 'rxjs';
import { type Caller, demand } from '@metaledger/catalog';
import { lineOf, maskedRecords } from '@metaledger/event-log';
import {
  CatalogHistory,
  CatalogReader,
  isoOf,
  LiveCatalog,
  parseMoment,
  pastTheHead,
  type Period,
  periodOf,
  RefusalLog,
  seqsAfter,
  SideEffects,
} from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { hiddenTypes, JsonText, type Page, pageOf, readableType, type Scope, scopeOf } from '@metaledger/requests';
import type { CommitEvents, Head, LogCommit, LogDiff, LogPage, Refusals } from './audit.replies';
import { CatalogComparison } from './catalog-comparison';
import { pageOfCommits } from './commit-pages';
import { CommitView, type LogFilter, type ShownCommit } from './commit-view';
import { listRefusals, type RefusalsRequest } from './refusal-list';

export interface LogRequest extends LogFilter, Period {
  /** Seqs, both exclusive. */
  after?: number;
  before?: number;
  limit?: number;
  descending?: boolean;
}

export interface FeedRequest extends LogFilter {
  /** By default, the head. */
  after?: number;
}

const NEWLINE = 0x0a;
const COMMITS = { usual: 100, largest: 1000 };
const EVENTS = { usual: 1000, largest: 10_000 };

/** The auditor's view. Everything here needs the log, and fails while it cannot be reached. */
@Injectable()
export class LogService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly catalogs: CatalogReader,
    private readonly sideEffects: SideEffects,
    private readonly refusalLog: RefusalLog,
  ) {}

  async head(caller: Caller): Promise<Head> {
    demand(caller, 'audit');
    await this.live.sync();
    return { seq: this.live.seq, hash: this.live.index.headHash };
  }

  async page(caller: Caller, request: LogRequest = {}): Promise<LogPage> {
    return (await this.pageJson(caller, request)).parse();
  }

  async pageJson(caller: Caller, request: LogRequest): Promise<JsonText<LogPage>> {
    const view = this.viewFor(caller, request);
    const { since, until } = periodOf(request);
    const head = await this.head(caller);
    const { index } = this.live;
    if ((request.after ?? 0) > head.seq) throw pastTheHead(request.after ?? 0, head.seq);
    const span = {
      after: Math.max(request.after ?? 0, since === undefined ? 0 : index.seqAtTime(since - 1)),
      before: Math.min(
        request.before ?? Infinity,
        head.seq + 1,
        until === undefined ? Infinity : this.catalogs.seqOf({ time: until }) + 1,
      ),
      descending: request.descending ?? false,
    };
    const { commits, hasMore } = await pageOfCommits(
      index,
      view,
      span,
      Math.min(request.limit ?? COMMITS.usual, COMMITS.largest),
    );
    return JsonText.of([
      '{"commits":[',
      ...commits.flatMap(({ text }, at) => (at === 0 ? [text.json] : [',', text.json])),
      `],${JSON.stringify({ head, hasMore, since: isoOf(since), until: isoOf(until) }).slice(1)}`,
    ]);
  }

  /** A page of one commit's events. */
  async events(
    caller: Caller,
    request: Scope & Page & { seq: number; type?: string; name?: string },
  ): Promise<CommitEvents> {
    const { seq, organizationId, type, name, offset } = request;
    const view = this.viewFor(caller, { organizationId, type, name });
    const exists = Number.isInteger(seq) && seq >= 1 && seq <= (await this.head(caller)).seq;
    const [page] = await this.history.reader.map(exists ? [seq] : [], (commit) => {
      const visible = view.eventsOf(commit);
      if (visible.length === 0) return undefined;
      const events = visible.filter((event) => view.matches(event, seq));
      const limit = Math.min(request.limit ?? EVENTS.usual, EVENTS.largest);
      return { events: structuredClone(pageOf(events, { limit, offset })), total: events.length };
    });
    // To an organization, another's commit does not exist.
    if (!page) throw new Refusal('COMMIT_NOT_FOUND', `There is no commit at seq ${seq}.`);
    return page;
  }

  /** How what was served differs between two moments, code included. By default `to` is now, and `from` the commit before it. */
  async diff(
    caller: Caller,
    request: Scope & Page & { from?: number | string; to?: number | string; type?: string; name?: string },
  ): Promise<LogDiff> {
    const { seq: head } = await this.head(caller);
    const to = request.to === undefined ? head : this.catalogs.seqOf(parseMoment(request.to));
    const from = request.from === undefined ? Math.max(0, to - 1) : this.catalogs.seqOf(parseMoment(request.from));
    const { types } = this.live.catalog;
    const type = request.type ? readableType(types, caller, 'audit', request.type) : undefined;
    const asked = { ...request, type, organizationId: scopeOf(caller, request), excludeTypes: hiddenTypes(caller) };
    return new CatalogComparison(this.live.catalog, this.history, { from, to }, asked).diff();
  }

  /** Who was refused what, newest first. */
  refusals(caller: Caller, request: RefusalsRequest = {}): Promise<Refusals> {
    return listRefusals(this.refusalLog, this.live, caller, request);
  }

  /** The catalog stream up to the present head, a commit to a line. An erasure that overtakes it is included. */
  async export(caller: Caller): Promise<AsyncIterable<string>> {
    const chunks = await this.exportBytes(caller);
    return (async function* lines() {
      let line = '';
      for await (const chunk of chunks) {
        line += chunk.toString();
        if (chunk.at(-1) !== NEWLINE) continue;
        yield line;
        line = '';
      }
    })();
  }

  /** The same in chunks of bytes, so that no large commit is held as text. */
  async exportBytes(caller: Caller): Promise<AsyncIterable<Buffer>> {
    return (await this.download(caller)).chunks();
  }

  /** The same with the head that it reaches. Its chunks can be read more than once. */
  async download(caller: Caller): Promise<{ head: Head; chunks: () => AsyncIterable<Buffer> }> {
    demand(caller, 'audit-all');
    const head = await this.head(caller);
    return { head, chunks: () => this.linesUpTo(head.seq) };
  }

  private async *linesUpTo(seq: number): AsyncGenerator<Buffer> {
    const { stream, index } = this.live;
    const pacer = new Pacer();
    for await (const record of maskedRecords(stream.log, 'catalog', seq, index.erasures)) {
      for (const chunk of lineOf(record)) {
        yield chunk;
        if (pacer.isDue) await pacer.pause();
      }
    }
  }

  /** The commits after `after`, at the consumer's pace, until the signal aborts. */
  async follow(caller: Caller, request: FeedRequest, signal: AbortSignal): Promise<AsyncIterable<LogCommit>> {
    const { commits } = await this.followJson(caller, request, signal);
    return (async function* parsed() {
      for await (const { text } of commits) yield text.parse();
    })();
  }

  /** The same as JSON that is ready to send, and the seq that the feed starts after. */
  async followJson(
    caller: Caller,
    request: FeedRequest,
    signal: AbortSignal,
  ): Promise<{ after: number; commits: AsyncIterable<ShownCommit> }> {
    const view = this.viewFor(caller, request);
    const { live, history } = this;
    const after = request.after ?? live.seq;
    const { seq } = await this.head(caller);
    if (after > seq) throw pastTheHead(after, seq);
    const shown = async function* (): AsyncGenerator<ShownCommit> {
      for await (const seqs of seqsAfter(live, history.reader, after, signal)) yield* await view.show(seqs);
    };
    return { after, commits: shown() };
  }

  /** The same as an Observable. Each subscription follows the log by itself. */
  watch(caller: Caller, request: FeedRequest = {}): Observable<LogCommit> {
    return new Observable((subscriber) => {
      const stop = new AbortController();
      const subscription = from(this.follow(caller, request, stop.signal))
        .pipe(concatAll())
        .subscribe(subscriber);
      return () => {
        stop.abort();
        subscription.unsubscribe();
      };
    });
  }

  private viewFor(caller: Caller, request: LogFilter): CommitView {
    demand(caller, 'audit');
    return new CommitView(this.live, this.history.reader, this.sideEffects, caller, request);
  }
}
