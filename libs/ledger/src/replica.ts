import { Catalog, type Code, evolve, type Fact, type TypeRegistry } from '@metaledger/catalog';
import { assertNotHalfRestored, Bodies, type EventLog, Journal } from '@metaledger/event-log';
import { Subject } from 'rxjs';
import { Archive } from './archive';
import { assertUnderstood, type Commit, type CommitContent, type CommitEntry, commitOf, factOf } from './commit';
import { HistoryIndex } from './history-index';
import { inSlices, Pacer } from './pacer';
import { Past } from './past';

/** This node's projections of the catalog stream. Only durable commits reach them, and each does so whole. */
export class Replica {
  readonly catalog: Catalog;
  readonly index = new HistoryIndex();
  readonly journal: Journal<CommitContent>;
  /** For the boot and for commands. Readers have their own, in which they queue. */
  readonly past: Past;
  readonly commits = new Subject<Commit>();
  /** When a commit of another node was last applied, on the monotonic clock. */
  lastForeignCommitAt = -Infinity;
  /** How long that commit took to get here. It includes the difference between the two nodes' clocks. */
  lagMs = 0;

  constructor(log: EventLog, types: TypeRegistry, code: Code) {
    this.catalog = new Catalog(types, code);
    this.journal = new Journal(log, 'catalog', (entries) => this.applyForeign(entries), { payloads: true });
    this.past = new Past(this.index, new Archive(log, this.index, { queued: false }), this.catalog);
  }

  /** Checks every header, then loads only the bodies that are still live. */
  async replay(): Promise<void> {
    const { journal, index, catalog } = this;
    await assertNotHalfRestored(journal.log);
    const indexAll = (entries: CommitEntry[]): void => {
      for (const entry of entries) {
        assertUnderstood(entry);
        index.add(entry);
      }
    };
    await journal.replayHeaders(indexAll);
    await this.past.rebuild(catalog, index.seq, index.trails.values());
    await new Pacer().run(catalog.indexReferencesInSteps());
  }

  apply(entry: CommitEntry, facts: readonly Fact[]): void {
    for (const fact of facts) evolve(this.catalog, fact, entry.header);
    this.index.add(entry);
    if (this.commits.observed) this.commits.next(commitOf(entry));
  }

  private async applyForeign(entries: CommitEntry[]): Promise<void> {
    entries.forEach(assertUnderstood);
    const decoded: { entry: CommitEntry; facts: Fact[] }[] = [];
    for (const entry of entries) decoded.push({ entry, facts: await this.factsOf(entry) });
    for (const { entry, facts } of decoded) this.apply(entry, facts);
    this.lastForeignCommitAt = performance.now();
    this.lagMs = Math.max(0, Date.now() - Date.parse(entries.at(-1)?.header.ts ?? ''));
  }

  private async factsOf(entry: CommitEntry): Promise<Fact[]> {
    const [bodies, facts] = [new Bodies(entry), [] as Fact[]];
    await inSlices(entry.header.events, (event) => {
      const fact = factOf(this.catalog.types, event, bodies);
      fact.definition?.analyse();
      facts.push(fact);
    });
    return facts;
  }
}
