import { Catalog, type Code, evolve, type Fact, type TypeRegistry } from '@metaledger/catalog';
import { assertNotHalfRestored, type EventLog, Journal } from '@metaledger/event-log';
import { Subject } from 'rxjs';
import { Archive } from './archive';
import { assertUnderstood, type Commit, type CommitContent, type CommitEntry, commitOf, factsOf } from './commit';
import { HistoryIndex } from './history-index';
import { inSlices } from './pacer';
import { Past } from './past';

/** This node's projections of the catalog stream. Only durable commits reach them, and each does so whole. */
export class Replica {
  readonly catalog: Catalog;
  readonly index = new HistoryIndex();
  readonly journal: Journal<CommitContent>;
  readonly archive: Archive;
  readonly past: Past;
  readonly commits = new Subject<Commit>();
  /** When a commit of another node was last applied, on the monotonic clock. */
  lastForeignCommitAt = -Infinity;
  /** How long that commit took to get here. It includes the difference between the two nodes' clocks. */
  lagMs = 0;

  constructor(log: EventLog, types: TypeRegistry, code: Code) {
    this.catalog = new Catalog(types, code);
    this.journal = new Journal(log, 'catalog', (entries) => this.applyForeign(entries), { payloads: true });
    this.archive = new Archive(log);
    this.past = new Past(types, this.index, this.archive, this.catalog);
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
    this.archive.forget();
    catalog.indexReferences();
  }

  apply(entry: CommitEntry, facts: readonly Fact[]): void {
    for (const fact of facts) evolve(this.catalog, fact, entry.header);
    this.index.add(entry);
    if (this.commits.observed) this.commits.next(commitOf(entry));
  }

  private async applyForeign(entries: CommitEntry[]): Promise<void> {
    entries.forEach(assertUnderstood);
    const decoded = entries.map((entry) => ({ entry, facts: factsOf(this.catalog.types, entry) }));
    await inSlices(
      decoded.flatMap(({ facts }) => facts),
      ({ definition }) => definition?.analyse(),
    );
    for (const { entry, facts } of decoded) this.apply(entry, facts);
    this.lastForeignCommitAt = performance.now();
    this.lagMs = Math.max(0, Date.now() - Date.parse(entries.at(-1)?.header.ts ?? ''));
  }
}
