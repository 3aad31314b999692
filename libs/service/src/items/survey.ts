import {
  allNames,
  type Catalog,
  dependantsOf,
  type Fault,
  faultsUnder,
  type ItemRef,
  itemRef,
  nameKey,
} from '@metaledger/catalog';
import { heap, inSlices, ReadQueue } from '@metaledger/ledger';
import type { Summary } from '../replies';
import { summariesUnder } from './summaries';

export interface Row {
  faults: Fault[];
  summaries: Summary[];
}

/** Each holds a row for every item, so only one is made at a time. */
const newSurveys = new ReadQueue(1);

/** The faults and the summary of every name, as one scope sees them. After a commit, only what it touched is looked at again. */
export class Survey {
  private readonly rowsByType = new Map<string, Map<string, Row>>();
  private revision = -1;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly catalog: Catalog,
    private readonly organizationId: string | undefined,
    /** Whether drafts and the items of disabled packages are listed. */
    private readonly unserved: boolean,
  ) {}

  /** In order of type and name. */
  rows(): Promise<Row[]> {
    const rows = this.turn.then(async () => {
      await (this.revision < 0 ? newSurveys.run(() => this.update()) : this.update());
      return [...this.rowsByType.values()].flatMap((byName) => [...byName.values()]);
    });
    this.turn = rows.catch(() => undefined);
    return rows;
  }

  private async update(): Promise<void> {
    // Commits may land between slices. They come after this revision, so the next update sees to them.
    const { catalog } = this;
    const { revision } = catalog;
    const changed = catalog.changedSince(this.revision);
    const asked = new Set<string>();
    const stale = changed && distinctNames(changed).flatMap((ref) => [ref, ...dependantsOf(catalog, ref, asked)]);
    if (!stale) for (const { name } of catalog.types.all) this.rowsByType.set(name, new Map());
    const everything = (): ItemRef[] =>
      catalog.types.all.flatMap(({ name: type }) => allNames(catalog, type).map((name) => ({ type, name })));

    const grown = new Set<string>();
    await inSlices(stale ? distinctNames(stale) : everything(), ({ type, name }) => {
      heap.forWork.assertRoom();
      const ref = itemRef(type, name, this.organizationId);
      const faults = faultsUnder(catalog, ref);
      const byName = this.rowsByType.get(type);
      if (stale && byName?.has(name) === false) grown.add(type);
      byName?.set(name, { faults, summaries: summariesUnder(catalog, ref, faults, this.unserved) });
    });
    for (const type of grown)
      this.rowsByType.set(
        type,
        new Map([...(this.rowsByType.get(type) ?? [])].sort(([left], [right]) => (left < right ? -1 : 1))),
      );
    this.revision = revision;
  }
}

const distinctNames = (refs: readonly ItemRef[]): ItemRef[] => [
  ...new Map(refs.map((ref) => [nameKey(ref), ref])).values(),
];
