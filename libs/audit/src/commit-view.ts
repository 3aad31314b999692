import { type Caller, isAboutPackage, may, NameTrail } from '@metaledger/catalog';
import {
  type AffectedItem,
  type Commit,
  type CommitReader,
  type ControlFilter,
  type LiveCatalog,
  merged,
  passes,
  type SideEffects,
  type Span,
} from '@metaledger/ledger';
import { JsonText, messageIn, readableType, type Scope, scopeOf, visibleTo } from '@metaledger/requests';
import type { LogCommit, LogEvent } from './audit.replies';

export interface LogFilter extends Scope, ControlFilter {
  type?: string;
  name?: string;
  actor?: string;
  packageId?: string;
  /** Gives only the first events of each commit, and how many it has. */
  maxEvents?: number;
}

export interface ShownCommit {
  seq: number;
  text: JsonText<LogCommit>;
}

const MOST_AFFECTED = 100;

/** Everyone who is shown the same part of a commit is sent the same bytes. */
const printed = new WeakMap<Commit, Map<string, JsonText<LogCommit>>>();

/** The log as one caller sees it through one filter. */
export class CommitView {
  readonly filter: LogFilter;
  private readonly visible: (event: Partial<LogEvent>) => boolean;
  private readonly audience: string;
  private readonly trail: NameTrail;

  constructor(
    private readonly live: LiveCatalog,
    private readonly reader: CommitReader,
    private readonly sideEffects: SideEffects,
    caller: Caller,
    request: LogFilter,
  ) {
    const { name, actor, packageId, maxEvents, force, override, change, approver } = request;
    const type =
      request.type === undefined ? undefined : readableType(live.catalog.types, caller, 'audit', request.type);
    const organizationId = scopeOf(caller, request);
    this.filter = { type, name, actor, packageId, organizationId, maxEvents, force, override, change, approver };
    this.trail = new NameTrail(live.catalog, this.filter);
    this.visible = visibleTo(caller, organizationId);
    this.audience = `${organizationId ?? ''} ${may(caller, 'read-datasources')}`;
  }

  /** In order: the commits whose events may match, and those that changed a matching item without naming it. */
  async *candidates(span: Span): AsyncGenerator<number, void> {
    const filter = { ...this.filter, ...span };
    const named = merged(
      this.trail.names.map((name) => this.live.index.find({ ...filter, name })),
      span.descending,
    );
    let next = named.next();
    for (const seq of this.sideEffects.candidates(filter)) {
      for (; !next.done && (span.descending ? next.value > seq : next.value < seq); next = named.next())
        yield next.value;
      if (next.value !== seq && (await this.affectedBy(seq)).length > 0) yield seq;
    }
    for (; !next.done; next = named.next()) yield next.value;
  }

  /** The filter's items that a commit changed without an event that names them. */
  private async affectedBy(seq: number): Promise<AffectedItem[]> {
    const only = { after: seq - 1, before: seq + 1, descending: false };
    if (this.sideEffects.candidates({ ...this.filter, ...only }).next().done) return [];
    const affected: AffectedItem[] = [];
    for (const item of await this.sideEffects.of(seq)) {
      if (this.visible(item) && this.matches(item, seq) && affected.push(item) >= MOST_AFFECTED) break;
    }
    return affected;
  }

  /** The commits at `seqs`, less those that are hidden or filtered out. */
  async show(seqs: readonly number[]): Promise<ShownCommit[]> {
    const affected = new Map<number, AffectedItem[]>();
    for (const seq of seqs) affected.set(seq, await this.affectedBy(seq));
    const shown = await this.reader.map(seqs, (commit) => this.print(commit, affected.get(commit.seq) ?? []));
    return shown.filter((commit) => commit !== undefined);
  }

  eventsOf({ events }: Commit): LogEvent[] {
    return events.filter((event: LogEvent) => this.visible(event));
  }

  matches(subject: Partial<LogEvent>, seq: number): boolean {
    const { packageId } = this.filter;
    return this.trail.covers(subject, seq - 1, seq) && (packageId === undefined || isAboutPackage(subject, packageId));
  }

  private print(commit: Commit, affected: AffectedItem[]): ShownCommit | undefined {
    const { actor = commit.actor, organizationId, maxEvents } = this.filter;
    const events = this.eventsOf(commit);
    if (actor !== commit.actor || !passes({ ...commit, events }, this.filter)) return undefined;
    if (affected.length === 0 && !events.some((event) => this.matches(event, commit.seq))) return undefined;
    const known = printed.get(commit) ?? new Map<string, JsonText<LogCommit>>();
    const key = JSON.stringify([events.length < commit.events.length && this.audience, maxEvents, affected]);
    let text = known.get(key);
    if (!text) {
      const shown: LogCommit = {
        ...commit,
        message: messageIn(commit, organizationId),
        events: events.slice(0, maxEvents),
        eventCount: maxEvents === undefined ? undefined : events.length,
        affected: affected.length > 0 ? affected : undefined,
      };
      text = new JsonText(Buffer.from(JSON.stringify(shown)));
      printed.set(commit, known.set(key, text));
    }
    return { seq: commit.seq, text };
  }
}
