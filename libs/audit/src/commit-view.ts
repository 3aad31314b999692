import { type Caller, isAboutPackage, may } from '@metaledger/catalog';
import type { AffectedItem, Commit, CommitReader, LiveCatalog, SideEffects } from '@metaledger/ledger';
import { JsonText, messageIn, readableType, type Scope, scopeOf, visibleTo } from '@metaledger/requests';
import type { LogCommit, LogEvent } from './audit.replies';

export interface LogFilter extends Scope {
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

  constructor(
    private readonly live: LiveCatalog,
    private readonly reader: CommitReader,
    private readonly sideEffects: SideEffects,
    caller: Caller,
    request: LogFilter,
  ) {
    const { name, actor, packageId, maxEvents } = request;
    const type =
      request.type === undefined ? undefined : readableType(live.catalog.types, caller, 'audit', request.type);
    const organizationId = scopeOf(caller, request);
    this.filter = { type, name, actor, packageId, organizationId, maxEvents };
    this.visible = visibleTo(caller, organizationId);
    this.audience = `${organizationId ?? ''} ${may(caller, 'read-datasources')}`;
  }

  get isAboutItems(): boolean {
    const { type, name, packageId } = this.filter;
    return (type ?? name ?? packageId) !== undefined;
  }

  /** The filter's items that a commit changed without an event that names them. */
  async affectedBy(seq: number): Promise<AffectedItem[]> {
    if (!this.isAboutItems || !this.live.index.sideEffects.has(seq)) return [];
    const affected: AffectedItem[] = [];
    for (const item of await this.sideEffects.of(seq)) {
      if (this.visible(item) && this.matches(item) && affected.push(item) >= MOST_AFFECTED) break;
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

  matches(subject: Partial<LogEvent>): boolean {
    const { type = subject.type, name = subject.name, packageId } = this.filter;
    return (
      type === subject.type && name === subject.name && (packageId === undefined || isAboutPackage(subject, packageId))
    );
  }

  private print(commit: Commit, affected: AffectedItem[]): ShownCommit | undefined {
    const { actor = commit.actor, organizationId, maxEvents } = this.filter;
    const events = this.eventsOf(commit);
    if (actor !== commit.actor || !(affected.length > 0 || events.some((event) => this.matches(event))))
      return undefined;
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
