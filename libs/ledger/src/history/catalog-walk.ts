import {
  Catalog,
  type CatalogEvent,
  type CatalogFact,
  CatalogState,
  changesActive,
  evolve,
  forkOf,
  isItemEvent,
  kindOf,
  UNSTAMPED,
} from '@metaledger/catalog';
import { type ItemRef, refOf } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import { type Commit, factOf } from '../commit';
import { LiveCatalog } from '../live-catalog';
import { CatalogHistory } from './catalog-history';
import { matching, merged, take } from './sorted';

/** One commit, with the catalog on either side of it. */
export interface CatalogStep {
  commit: Commit;
  before: Catalog;
  after: Catalog;
  /** The items that it wrote. Absent if it deployed code or switched a package, so that any may differ. */
  changed?: ItemRef[];
}

const BATCH = 200;

/**
 * Goes through the commits of a span that may change what is served of some types. It holds one catalog, with the
 * items of those types alone, so a step is valid only until the next is asked for.
 */
export async function* walkCatalog(
  live: LiveCatalog,
  history: CatalogHistory,
  { first, last }: { first: number; last: number },
  types: readonly string[],
): AsyncGenerator<CatalogStep> {
  const { index } = live;
  const state = new CatalogState(live.catalog.types, await history.codeAt(first - 1));
  await history.rebuild(
    state,
    first - 1,
    [...index.trails.values()].filter(({ ref }) => types.includes(ref.type)),
  );
  const span = { after: first - 1, before: last + 1, descending: false };
  const lists = [
    ...types.map((type) => index.find({ ...span, type })),
    index.findSideEffects(span),
    matching(span, [index.alwaysReplayed]),
  ];
  const isWanted = (event: CatalogEvent): boolean =>
    isItemEvent(event) ? types.includes(event.type) && changesActive(event) : kindOf(event).replay === 'always';
  const seqs = merged(lists, false);
  let indexed = index.indexed.findLastIndex(({ seq }) => seq < first) + 1;
  for (let batch = take(seqs, BATCH); batch.length > 0; batch = take(seqs, BATCH)) {
    const read: [Commit, CatalogFact[]][] = [];
    await history.reader.eachOpened(batch, ({ commit, bodies }) => {
      read.push([commit, commit.events.filter(isWanted).map((event) => factOf(state.types, event, bodies))]);
    });
    for (const [commit, facts] of read) {
      for (let next = index.indexed[indexed]; next && next.seq <= commit.seq; next = index.indexed[++indexed])
        evolve(state, { event: next.event }, { ...UNSTAMPED, seq: next.seq });
      const cause = index.sideEffects.get(commit.seq);
      const after = forkOf(state, cause?.deployment ? await history.codeAt(commit.seq) : state.code);
      await inSlices(facts, (fact) => evolve(after, fact, commit));
      const changed = facts.flatMap(({ event }) => (isItemEvent(event) ? refOf(event) : []));
      yield { commit, before: state, after, changed: cause ? undefined : changed };
      await inSlices(facts, (fact) => evolve(state, fact, commit));
      if (after.code !== state.code) state.replaceCode(after.code);
    }
  }
}
