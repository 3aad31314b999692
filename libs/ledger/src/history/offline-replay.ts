import { type Catalog, CatalogState, Code, type CodeInventory, evolve } from '@metaledger/catalog';
import { Bodies, ChainBroken, type LogRecord, Verifier } from '@metaledger/event-log';
import type { Definition, TypeRegistry } from '@metaledger/model';
import { assertUnderstood, type CommitContent, definitionIn, factOf } from '../commit';
import { Format1Identities } from './format-1-identities';
import { happenedBy, type Moment, pastTheHead } from './moment';
import { codeFromRecord, inventoryIn } from './recorded-code';

/** Folds a verified log up to a moment, with no server. It holds the catalog and the recorded code, never the history. */
export async function replayOffline(
  records: AsyncIterable<LogRecord>,
  types: TypeRegistry,
  until?: Moment,
): Promise<Catalog> {
  const catalog = new CatalogState(types, new Code());
  const verifier = new Verifier();
  const format1 = new Format1Identities();
  const [inventories, definitions] = [new Map<string, CodeInventory>(), new Map<string, Definition>()];
  const now = Date.now();
  let last: { seq: number; code?: string } = { seq: 0 };
  let isPast = false;
  for await (const record of records) {
    isPast ||= until !== undefined && 'seq' in until && last.seq === until.seq;
    // Past the moment, it reads on only to see that each missing body was erased.
    if (isPast && verifier.isSettled) break;
    const entry = verifier.check<CommitContent>(record);
    const { header } = entry;
    isPast ||= until !== undefined && 'time' in until && !happenedBy(Date.parse(header.ts), until.time, now);
    if (isPast) continue;
    assertUnderstood(entry);
    const bodies = new Bodies(entry);
    for (const event of header.events) {
      if (event.event === 'CodeDeployed') inventories.set(event.hash, inventoryIn(bodies, event.hash));
      else if (event.event === 'CodeItemRecorded')
        definitions.set(event.hash, definitionIn(bodies, types, event, 'code'));
      evolve(catalog, factOf(types, event, bodies), header);
    }
    for (const event of format1.eventsOf(header)) evolve(catalog, { event }, header);
    last = header;
  }
  verifier.finish();
  if (until && 'seq' in until && until.seq > last.seq) throw pastTheHead(until.seq, last.seq);

  const recorded = <Value>(values: ReadonlyMap<string, Value>, hash: string): Value => {
    const value = values.get(hash);
    if (value === undefined) throw new ChainBroken(last.seq, 'it names code definitions that were never recorded');
    return value;
  };
  if (last.code === undefined) return catalog;
  const inventory = recorded(inventories, last.code);
  catalog.replaceCode(
    codeFromRecord(
      inventory,
      inventory.items.map(({ hash }) => recorded(definitions, hash)),
    ),
  );
  return catalog;
}
