import { Inject, Injectable } from '@nestjs/common';
import { filter, firstValueFrom, of, Subject, timeout } from 'rxjs';
import {
  type Catalog,
  type CatalogFact,
  CatalogState,
  type Code,
  evolve,
  isChangeEvent,
  isIdentityEvent,
  type Stamp,
} from '@metaledger/catalog';
import {
  assertExplained,
  assertNotHalfRestored,
  Bodies,
  EVENT_LOG,
  type EventLog,
  HashChainedStream,
} from '@metaledger/event-log';
import { Clock, inSlices, Pacer, Unavailable } from '@metaledger/platform';
import { assertUnderstood, type Commit, type CommitContent, type CommitEntry, commitOf, factOf } from './commit';
import { CatalogHistory } from './history/catalog-history';
import { CommitReader } from './history/commit-reader';
import { HistoryIndex } from './history/history-index';
import type { Projection } from './projection';

const MIN_SEQ_WAIT_MS = 2000;

/**
 * This node's copy of the catalog. It replays the log at boot, follows what is appended, and feeds every projection.
 * Only durable commits reach it, and each does so whole.
 */
@Injectable()
export class LiveCatalog {
  readonly stream: HashChainedStream<CommitContent>;
  /** For the boot and for commands, which must not queue behind readers. */
  readonly history: CatalogHistory;
  /** Every commit that this node applies after its boot, its own and the others', in order. */
  readonly commits = new Subject<Commit>();
  /** The same commits as the store keeps them. */
  readonly entries = new Subject<CommitEntry>();
  /** When a commit of another node was last applied, on the monotonic clock. */
  lastForeignCommitAt = -Infinity;
  /** How long that commit took to get here. It includes the difference between the two nodes' clocks. */
  lagMs = 0;
  replayMs = 0;
  private readonly projections: Projection[] = [];

  constructor(
    private readonly state: CatalogState,
    readonly index: HistoryIndex,
    reader: CommitReader,
    @Inject(EVENT_LOG) log: EventLog,
    private readonly clock: Clock,
  ) {
    this.stream = new HashChainedStream(log, clock, 'catalog', (entries) => this.applyForeign(entries), {
      payloads: true,
    });
    this.history = new CatalogHistory(index, reader.withoutQueues(), state);
  }

  get catalog(): Catalog {
    return this.state;
  }

  /** The last commit that is applied. */
  get seq(): number {
    return this.index.seq;
  }

  feed<Kind extends Projection>(projection: Kind): Kind {
    this.projections.push(projection);
    return projection;
  }

  /** Checks every header, then applies only the events that still stand. */
  async replay(): Promise<void> {
    const { stream, index, state: catalog } = this;
    const started = performance.now();
    await assertNotHalfRestored(stream.log);
    await stream.replayHeaders((entries) => {
      for (const entry of entries) {
        assertUnderstood(entry);
        index.add(entry);
      }
    });
    await this.history.rebuild(catalog, index.seq, index.trails.values(), (fact, stamp) => this.applyFact(fact, stamp));
    await this.history.changes.rebuild(catalog);
    await new Pacer().run(catalog.indexHolders());
    this.replayMs = performance.now() - started;
  }

  apply(entry: CommitEntry, facts: readonly CatalogFact[]): void {
    this.index.add(entry);
    for (const fact of facts) this.applyFact(this.index.copies.upcast(fact), entry.header);
    this.entries.next(entry);
    if (this.commits.observed) this.commits.next(commitOf(entry));
  }

  replaceCode(code: Code): void {
    this.state.replaceCode(code);
    for (const projection of this.projections) projection.apply({ event: 'CodeDeployed', hash: code.fingerprint });
  }

  /** Brings this node to the head, or fails because the log cannot be reached. */
  sync(): Promise<void> {
    return this.stream.sync();
  }

  /** Waits briefly for a commit that another node acknowledged. */
  async reach(seq: number): Promise<void> {
    if (this.seq < seq) await this.sync();
    if (this.seq >= seq) return;
    const reached = this.commits.pipe(
      filter((commit) => commit.seq >= seq),
      timeout({ first: MIN_SEQ_WAIT_MS, with: () => of(undefined) }),
    );
    await firstValueFrom(reached, { defaultValue: undefined });
    if (this.seq < seq)
      throw new Unavailable(`This node has applied seq ${this.seq}, and seq ${seq} did not arrive in time.`);
  }

  async stop(): Promise<void> {
    await this.stream.stop();
    this.commits.complete();
    this.entries.complete();
  }

  /** The one path of an event, at boot and live: to the aggregate, and then to each projection. */
  private applyFact(fact: CatalogFact, stamp: Stamp): void {
    evolve(this.state, fact, stamp);
    // These leave what is served as it is.
    if (isChangeEvent(fact.event) || isIdentityEvent(fact.event)) return;
    for (const projection of this.projections) projection.apply(fact.event);
  }

  private async applyForeign(entries: CommitEntry[]): Promise<void> {
    entries.forEach(assertUnderstood);
    const decoded: { entry: CommitEntry; facts: CatalogFact[] }[] = [];
    for (const entry of entries) decoded.push({ entry, facts: await this.factsOf(entry) });
    for (const { entry, facts } of decoded) this.apply(entry, facts);
    this.lastForeignCommitAt = performance.now();
    this.lagMs = Math.max(0, this.clock.now().getTime() - Date.parse(entries.at(-1)?.header.ts ?? ''));
  }

  private async factsOf(entry: CommitEntry): Promise<CatalogFact[]> {
    const [bodies, facts] = [new Bodies(entry), [] as CatalogFact[]];
    // A node that lags may find a body erased. Later commits replace it, since only one that is out of use can be.
    await assertExplained(this.stream.log, 'catalog', bodies, this.index.erasures);
    await inSlices(entry.header.events, (event) => {
      const fact = factOf(this.catalog.types, event, bodies);
      fact.definition?.analyse();
      facts.push(fact);
    });
    return facts;
  }
}
