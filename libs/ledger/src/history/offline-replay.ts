import { Catalog, Code, evolve, type TypeRegistry } from '@metaledger/catalog';
import { Bodies, ChainBroken, type LogRecord, Verifier } from '@metaledger/event-log';
import { assertUnderstood, type CommitContent, factOf } from '../commit';
import { happenedBy, type Moment, pastTheHead } from './moment';
import { codeFromRecord, parseInventory } from './recorded-code';

/** Folds a verified log up to a moment, with no server. It holds the catalog and the recorded code, never the history. */
export async function replayOffline(
  records: AsyncIterable<LogRecord>,
  types: TypeRegistry,
  until?: Moment,
): Promise<Catalog> {
  const catalog = new Catalog(types, new Code());
  const verifier = new Verifier();
  const recorded = new Map<string, string>();
  const now = Date.now();
  let last: { seq: number; code?: string } = { seq: 0 };
  for await (const record of records) {
    if (until && 'seq' in until && last.seq === until.seq) break;
    const entry = verifier.check<CommitContent>(record);
    const { header } = entry;
    if (until && 'time' in until && !happenedBy(Date.parse(header.ts), until.time, now)) break;
    assertUnderstood(entry);
    const bodies = new Bodies(entry);
    for (const event of header.events) {
      if (event.event === 'CodeDeployed' || event.event === 'CodeItemRecorded')
        recorded.set(event.hash, bodies.text(event.hash));
      else evolve(catalog, factOf(types, event, bodies), header);
    }
    last = header;
  }
  if (until && 'seq' in until && until.seq > last.seq) throw pastTheHead(until.seq, last.seq);

  const textOf = (hash: string): string => {
    const text = recorded.get(hash);
    if (text === undefined) throw new ChainBroken(last.seq, 'it names code definitions that were never recorded');
    return text;
  };
  if (last.code !== undefined) catalog.replaceCode(codeFromRecord(types, parseInventory(textOf(last.code)), textOf));
  return catalog;
}
