import { Mutex } from 'async-mutex';
import { allNames, type Catalog, dependantsOf, findingsUnder, ruledBy } from '@metaledger/catalog';
import { EXTENSION, itemKey, itemRef, type ItemRef, nameKey, type RawFinding, refOf } from '@metaledger/model';
import { heap, inSlices, Pacer, ReadQueue } from '@metaledger/platform';
import type { Summary } from './metadata.replies';
import { summariesUnder } from './summaries';

export interface DiagnosticsRow {
  findings: RawFinding[];
  summaries: Summary[];
}

/** Each build holds a row for every item, so only one runs at a time. */
const firstBuilds = new ReadQueue(1);
/** With more changes than this, it is as quick to start again. */
const MOST_CHANGES = 5000;

/** The findings and the summary of every name, as one scope sees them. Only what has changed is looked at again. */
export class ScopeDiagnostics {
  private readonly rowsByType = new Map<string, Map<string, DiagnosticsRow>>();
  private readonly lock = new Mutex();
  /** The names that changed since the last update. Undefined stands for all. */
  private changed?: Map<string, ItemRef>;

  constructor(
    private readonly catalog: Catalog,
    private readonly organizationId: string | undefined,
    /** Whether drafts and the items of disabled packages are listed. */
    private readonly unserved: boolean,
  ) {}

  /** With no item, anything may have changed. */
  noteChange(ref?: ItemRef): void {
    const organizationId = this.organizationId ?? ref?.organizationId;
    if ((ref?.organizationId ?? organizationId) !== organizationId) return;
    // An extension that is gone no longer says whose dependants it has changed.
    if (!ref || ref.type === EXTENSION || (this.changed?.set(itemKey(ref), refOf(ref)).size ?? 0) > MOST_CHANGES)
      this.changed = undefined;
  }

  /** In order of type and name. */
  rows(): Promise<DiagnosticsRow[]> {
    return this.lock.runExclusive(async () => {
      await (this.rowsByType.size === 0 ? firstBuilds.run(() => this.update()) : this.update()).catch(
        (error: unknown) => {
          this.noteChange();
          throw error;
        },
      );
      return [...this.rowsByType.values()].flatMap((byName) => [...byName.values()]);
    });
  }

  private async update(): Promise<void> {
    const { catalog, changed } = this;
    // Commits may land between slices. The next update sees to them.
    this.changed = new Map();
    const asked = new Set<string>();
    const refs = changed && [...changed.values()];
    const stale = refs
      ?.flatMap((ref) => [ref, ...dependantsOf(catalog, ref, asked)])
      .concat(await new Pacer().run(ruledBy(catalog, refs)));
    if (!stale) for (const { name } of catalog.types.all) this.rowsByType.set(name, new Map());
    const everything = (): ItemRef[] =>
      catalog.types.all.flatMap(({ name: type }) => allNames(catalog, type).map((name) => ({ type, name })));

    const grown = new Set<string>();
    await inSlices(stale ? distinctNames(stale) : everything(), ({ type, name }) => {
      heap.forWork.assertRoom();
      const ref = itemRef(type, name, this.organizationId);
      const findings = findingsUnder(catalog, ref);
      const byName = this.rowsByType.get(type);
      if (stale && byName?.has(name) === false) grown.add(type);
      byName?.set(name, { findings, summaries: summariesUnder(catalog, ref, findings, this.unserved) });
    });
    for (const type of grown)
      this.rowsByType.set(
        type,
        new Map([...(this.rowsByType.get(type) ?? [])].sort(([left], [right]) => (left < right ? -1 : 1))),
      );
  }
}

const distinctNames = (refs: readonly ItemRef[]): ItemRef[] => [
  ...new Map(refs.map((ref) => [nameKey(ref), ref])).values(),
];
