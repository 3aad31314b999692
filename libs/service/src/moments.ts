import { type Caller, type Catalog, demand, type ItemRef, itemRef, Refusal } from '@metaledger/catalog';
import { type Ledger, type Moment, parseMoment, pastTheHead } from '@metaledger/ledger';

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

/** How much of a past catalog a read needs. By default, all of it. */
interface Needs {
  item?: ItemRef;
  types?: readonly string[];
  /** Whether the read asks what depends on an item. */
  withReferences?: boolean;
}

/** The catalog now, or as much of it at a past moment as a read needs. */
export async function catalogFor(
  ledger: Ledger,
  caller: Caller,
  at: number | string | undefined,
  { item, ...needs }: Needs = {},
): Promise<Catalog> {
  if (at === undefined) return ledger.catalog;
  demand(caller, 'audit');
  const seq = await seqOf(ledger, at);
  const { past, catalog } = ledger;
  if (!item) return past.catalogAt(seq, needs);
  // Any container of its type may have yielded a dotted name.
  const mayBeEntry = catalog.types.find(item.type)?.entries !== undefined && item.name.includes('.');
  return mayBeEntry
    ? past.catalogAt(seq, { types: [item.type] })
    : past.catalogWith(seq, [item, itemRef(item.type, item.name)]);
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
  const moment = text === undefined ? undefined : parseMoment(text);
  if (!moment || 'time' in moment) return moment?.time;
  throw new Refusal('INVALID_REQUEST', '"since" and "until" take times. For seqs, use "after" and "before".');
}
