import { type Caller, type Catalog, demand, type ItemRef, itemRef, Refusal } from '@metaledger/catalog';
import { heap, type Ledger, type Moment, Pacer, parseMoment, pastTheHead } from '@metaledger/ledger';

/** The `seq` that a moment stands for. It needs the log: another node may have committed before that time. */
export async function seqOf(ledger: Ledger, at: number | string): Promise<number> {
  const moment = parseMoment(at);
  await ledger.sync();
  return knownSeqOf(ledger, moment);
}

/** The same for a node that has just caught up. */
export function knownSeqOf(ledger: Ledger, moment: Moment): number {
  if ('time' in moment) return ledger.seqAtTime(moment.time);
  if (moment.seq > ledger.seq) throw pastTheHead(moment.seq, ledger.seq);
  return moment.seq;
}

type At = number | string | undefined;

/** How much of a past catalog a read needs. By default, all of it. */
interface Needs {
  item?: ItemRef;
  types?: readonly string[];
  /** Whether the read asks what depends on an item. */
  withReferences?: boolean;
}

/** The catalog now, or as much of it at a past moment as a read needs. */
export const catalogFor = (ledger: Ledger, caller: Caller, at: At, needs: Needs): Promise<Catalog> =>
  withCatalog(ledger, caller, at, needs, (catalog) => catalog);

/** The same for long work, which then has its turn among the large reads of the past. */
export async function withCatalog<Result>(
  ledger: Ledger,
  caller: Caller,
  at: At,
  { item, types, withReferences }: Needs,
  work: (catalog: Catalog) => Result | Promise<Result>,
): Promise<Result> {
  if (at === undefined) return work(ledger.catalog);
  demand(caller, 'audit');
  const seq = await seqOf(ledger, at);
  // Any container of its type may have yielded a dotted name.
  const mayBeEntry = item && ledger.catalog.types.find(item.type)?.entries !== undefined && item.name.includes('.');
  if (item && !mayBeEntry) return work(await ledger.past.catalogWith(seq, [item, itemRef(item.type, item.name)]));
  return ledger.past.withCatalogAt(seq, item ? [item.type] : types, async (catalog) => {
    if (withReferences) await new Pacer().run(catalog.indexReferencesInSteps(() => heap.forWork.assertRoom()));
    return work(catalog);
  });
}

/** ISO times, both inclusive. */
export interface Period {
  since?: string;
  until?: string;
}

export function periodOf({ since, until }: Period): { since?: number; until?: number } {
  // A bare date stands for the whole of its day.
  return { since: timeOf(since), until: timeOf(until?.replace(/^\d{4}-\d\d-\d\d$/, '$&T23:59:59.999Z')) };
}

function timeOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const moment = /^\d{4}-/.test(text) ? parseMoment(text) : undefined;
  if (moment && 'time' in moment) return moment.time;
  throw new Refusal('INVALID_REQUEST', '"since" and "until" take ISO times, such as 2026-03-03T09:00:00Z.');
}
