import { type Caller, type Catalog, demand, type ItemRef, itemRef } from '@metaledger/catalog';
import { type Ledger, type Moment, parseMoment, pastTheHead } from '@metaledger/ledger';

/** The `seq` that a moment stands for. It needs the log: another node may have committed before that time. */
export async function seqOf(ledger: Ledger, at: number | string): Promise<number> {
  const moment = parseMoment(at);
  await ledger.sync();
  return knownSeqOf(ledger, moment);
}

/** The same for a node that has just caught up. */
export function knownSeqOf(ledger: Ledger, moment: Moment): number {
  if ('time' in moment) return ledger.index.seqAtTime(moment.time);
  if (moment.seq > ledger.seq) throw pastTheHead(moment.seq, ledger.seq);
  return moment.seq;
}

/** The catalog now, or as much of it at a past moment as a read needs: one item, some types, or all. */
export async function catalogFor(
  ledger: Ledger,
  caller: Caller,
  at: number | string | undefined,
  needs?: ItemRef | readonly string[],
): Promise<Catalog> {
  if (at === undefined) return ledger.catalog;
  demand(caller, 'audit');
  const seq = await seqOf(ledger, at);
  const { past, catalog } = ledger;
  if (!needs) return past.catalogAt(seq);
  if (!('name' in needs)) return past.catalogAt(seq, past.trailsOfTypes(needs));
  // Any container of its type may have yielded a dotted name.
  const mayBeEntry = catalog.types.find(needs.type)?.entries !== undefined && needs.name.includes('.');
  return past.catalogAt(
    seq,
    mayBeEntry ? past.trailsOfTypes([needs.type]) : past.trailsOf([needs, itemRef(needs.type, needs.name)]),
  );
}
