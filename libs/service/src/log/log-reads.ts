import { activeItems, type Caller, demand, isAboutPackage, Refusal } from '@metaledger/catalog';
import { recordsOf, toLine } from '@metaledger/event-log';
import { type Commit, commitsAfter, type Ledger, parseMoment, pastTheHead, take } from '@metaledger/ledger';
import { concatAll, from, Observable } from 'rxjs';
import { hiddenTypes, messageIn, readableType, scopeOf, visibleTo } from '../access';
import { differencesOf, differingPairs } from '../bundles/differences';
import { knownSeqOf } from '../moments';
import type { Head, LogCommit, LogDiff, LogPage, Refusals } from '../replies';
import { type Page, pageOf, type Scope } from '../requests';
import type { Runtime } from '../runtime';

export interface LogFilter extends Scope {
  type?: string;
  name?: string;
  actor?: string;
  packageId?: string;
}

export interface LogRequest extends LogFilter {
  /** Seqs, both exclusive. */
  after?: number;
  before?: number;
  /** ISO times, both inclusive. */
  since?: string;
  until?: string;
  limit?: number;
  descending?: boolean;
}

const PAGE = { usual: 100, largest: 1000 };

/** The auditor's view. Everything here needs the log, and fails while it cannot be reached. */
export class LogReads {
  private readonly ledger: Ledger;

  constructor(private readonly runtime: Runtime) {
    this.ledger = runtime.ledger;
  }

  async head(caller: Caller): Promise<Head> {
    demand(caller, 'audit');
    await this.ledger.sync();
    return this.ledger.head;
  }

  async page(caller: Caller, request: LogRequest = {}): Promise<LogPage> {
    const { filter, view } = this.filterFor(caller, request);
    const since = request.since === undefined ? undefined : timeOf(request.since);
    // A bare date stands for the whole of its day.
    const until =
      request.until === undefined ? undefined : timeOf(request.until.replace(/^\d{4}-\d\d-\d\d$/, '$&T23:59:59.999Z'));
    const head = await this.head(caller);
    const { index, archive } = this.ledger;
    if ((request.after ?? 0) > head.seq) throw pastTheHead(request.after ?? 0, head.seq);
    const after = Math.max(request.after ?? 0, since === undefined ? 0 : index.seqAtTime(since - 1));
    const before = Math.min(
      request.before ?? Infinity,
      head.seq + 1,
      until === undefined ? Infinity : index.seqAtTime(until) + 1,
    );
    const candidates = index.find({ ...filter, after, before, descending: request.descending ?? false });
    const limit = Math.min(request.limit ?? PAGE.usual, PAGE.largest);
    const commits: LogCommit[] = [];
    while (commits.length < limit) {
      const seqs = take(candidates, limit - commits.length);
      if (seqs.length === 0) break;
      commits.push(...(await archive.commits(seqs)).flatMap((commit) => view(commit) ?? []));
    }
    return { commits, head, hasMore: take(candidates, 1).length > 0 };
  }

  /** How what was served differs between two moments, code included. By default `to` is now, and `from` the commit before it. */
  async diff(
    caller: Caller,
    request: Scope & Page & { from?: number | string; to?: number | string },
  ): Promise<LogDiff> {
    const { seq: head } = await this.head(caller);
    const to = request.to === undefined ? head : knownSeqOf(this.ledger, parseMoment(request.to));
    const from = request.from === undefined ? Math.max(0, to - 1) : knownSeqOf(this.ledger, parseMoment(request.from));
    const selection = {
      organizationId: scopeOf(caller, request),
      includeCode: true,
      excludeTypes: hiddenTypes(caller),
    };
    const [before, after] = await this.ledger.past.catalogsAround(from, to);
    const pairs = await differingPairs(activeItems(before, selection), activeItems(after, selection));
    return { from, to, changes: await differencesOf(pageOf(pairs, request)), total: pairs.length };
  }

  async refusals(caller: Caller, request: Scope & { actor?: string; limit?: number } = {}): Promise<Refusals> {
    demand(caller, 'audit');
    const organizationId = scopeOf(caller, request);
    const limit = Math.min(request.limit ?? PAGE.usual, PAGE.largest);
    // The environment's refusals may name any organization's items, so an organization sees only its own.
    return {
      refusals: await this.runtime.refusals.list(
        limit,
        { actor: request.actor },
        (record) => (organizationId ?? record.organizationId) === record.organizationId,
      ),
    };
  }

  /** The catalog stream up to the present head, a commit to a line. */
  async export(caller: Caller): Promise<AsyncIterable<string>> {
    demand(caller, 'audit-all');
    const { seq } = await this.head(caller);
    const { log } = this.runtime;
    return (async function* lines() {
      for await (const record of recordsOf(log, 'catalog', seq)) yield `${toLine(record)}\n`;
    })();
  }

  /** The commits after `after` (by default, the head), at the consumer's pace, until the signal aborts. */
  async follow(
    caller: Caller,
    request: LogFilter & { after?: number },
    signal: AbortSignal,
  ): Promise<AsyncIterable<LogCommit>> {
    const { view } = this.filterFor(caller, request);
    const { ledger } = this;
    const after = request.after ?? ledger.seq;
    const { seq } = await this.head(caller);
    if (after > seq) throw pastTheHead(after, seq);
    return (async function* visible() {
      for await (const commit of commitsAfter(ledger, after, signal)) {
        const shown = view(commit);
        if (shown) yield structuredClone(shown);
      }
    })();
  }

  /** The same as an Observable. Each subscription follows the log by itself. */
  watch(caller: Caller, request: LogFilter & { after?: number } = {}): Observable<LogCommit> {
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

  /** `view` gives a commit less what the caller may not see, or nothing if it is hidden or filtered out. */
  private filterFor(
    caller: Caller,
    request: LogFilter,
  ): { filter: LogFilter; view: (commit: Commit) => LogCommit | undefined } {
    demand(caller, 'audit');
    const { name, actor, packageId } = request;
    const type =
      request.type === undefined ? undefined : readableType(this.ledger.catalog.types, caller, 'audit', request.type);
    const organizationId = scopeOf(caller, request);
    const visible = visibleTo(caller, organizationId);
    const matches = (event: LogCommit['events'][number]): boolean =>
      (type ?? event.type) === event.type &&
      (name ?? event.name) === event.name &&
      (packageId === undefined || isAboutPackage(event, packageId));
    const view = (commit: Commit): LogCommit | undefined => {
      const events = commit.events.filter((event: LogCommit['events'][number]) => visible(event));
      if ((actor ?? commit.actor) !== commit.actor || !events.some(matches)) return undefined;
      return { ...commit, events, message: messageIn(commit, organizationId) };
    };
    return { filter: { type, name, actor, packageId, organizationId }, view };
  }
}

function timeOf(text: string): number {
  const moment = parseMoment(text);
  if ('time' in moment) return moment.time;
  throw new Refusal('INVALID_REQUEST', '"since" and "until" take times. For seqs, use "after" and "before".');
}
