import {
  accessChanges,
  Catalog,
  Code,
  type CodeItem,
  DECIDING_TYPES,
  forkOf,
  hasRenamesSince,
  inPresentNames,
  isItemEvent,
  type Steps,
} from '@metaledger/catalog';
import { CatalogHistory, type CatalogStep, LiveCatalog, walkCatalog } from '@metaledger/ledger';
import { describeItem } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { ReportEntry } from './entries';
import type { EvidencePeriod } from './manifest';

/** Each time in a span that the holders of a permission set could do more. */
export async function* accessGains(
  live: LiveCatalog,
  history: CatalogHistory,
  span: EvidencePeriod,
): AsyncGenerator<ReportEntry> {
  const pacer = new Pacer();
  for await (const step of walkCatalog(live, history, span, DECIDING_TYPES)) {
    const { commit, before, after, changed } = step;
    const { seq, ts, actor, message } = commit;
    if (pacer.isDue) await pacer.pause();
    const erased = changed?.find((ref) => [before, after].some((catalog) => catalog.slot(ref)?.active?.isErased));
    if (erased) {
      const what = `A body of the ${describeItem(erased)} was erased, so what this commit did to access is not known.`;
      yield { section: 'access', seq, ts, actor, what, message };
    }
    if (erased ?? changed?.length === 0) continue;
    for (const { gained, text } of await pacer.run(accessChanges(await pacer.run(inNewNames(step)), after, changed)))
      if (gained.length > 0) yield { section: 'access', seq, ts, actor, what: text, message };
  }
}

/** The catalog before a commit, in the names that it gave. A rename alone gives nobody anything. */
function* inNewNames({ commit, before, after, changed }: CatalogStep): Steps<Catalog> {
  if (!hasRenamesSince(after, commit.seq - 1)) return before;
  const follow = (item: CodeItem): CodeItem => {
    const { ref, definition = item.definition } = inPresentNames(after, item.ref, item.definition, commit.seq - 1);
    return { ...item, ref, definition };
  };
  const { code } = before;
  const renamed = forkOf(before, changed ? code : new Code(code.items.map(follow), [...code.packages.values()]));
  const slots = commit.events.filter(isItemEvent).flatMap((event) => before.slot(event) ?? []);
  for (const slot of slots) renamed.put({ ...slot, active: undefined });
  for (const slot of slots.filter(({ active }) => active)) {
    const { ref, definition } = inPresentNames(after, slot.ref, slot.active, commit.seq - 1);
    renamed.put({ ...slot, ref, active: definition });
    yield;
  }
  return renamed;
}
