import { type EventLog, type LogRecord, pagesOf, type StreamName } from '../event-log';
import { type Bodies, unexplained } from '../format/bodies';
import { checkedEntry, splitPayload } from '../format/entry';
import { ERASURE, erasureIn, Erasures } from '../format/erasures';
import { seqOnTombstone } from '../format/tombstone';

/** Goes through a stream's headers for its erasures, and adds them to `erasures` as it finds them. */
export async function findErasures(log: EventLog, stream: StreamName, to: number, erasures: Erasures): Promise<void> {
  for await (const page of pagesOf(log, stream, 1, to, { payloads: false })) {
    for (const record of page)
      if (record.header.includes(ERASURE)) erasures.add(erasureIn(checkedEntry(record).header));
  }
}

/**
 * A stream's records without their erased bodies. If an erasure overtakes the read, it goes on past `to` as far as
 * that erasure, so that every tombstone is explained.
 */
export async function* maskedRecords(
  log: EventLog,
  stream: StreamName,
  to: number,
  erasures: Erasures,
): AsyncGenerator<LogRecord> {
  for (let [from, last] = [1, to]; from <= last;) {
    const until = last;
    for await (const page of pagesOf(log, stream, from, until, { payloads: true })) {
      for (const stored of page) {
        const record = erasures.mask(stored);
        for (const body of splitPayload(record.payload)) last = Math.max(last, seqOnTombstone(body) ?? 0);
        yield record;
      }
    }
    from = until + 1;
  }
}

/** The same for a reader that has no index of the stream. */
export async function* recordsLessErased(log: EventLog, stream: StreamName): AsyncGenerator<LogRecord> {
  const [{ seq }, erasures] = [await log.head(stream), new Erasures()];
  await findErasures(log, stream, seq, erasures);
  yield* maskedRecords(log, stream, seq, erasures);
}

/** The same with every body that the store still has. */
export async function* recordsAsStored(log: EventLog, stream: StreamName): AsyncGenerator<LogRecord> {
  yield* maskedRecords(log, stream, (await log.head(stream)).seq, new Erasures());
}

/** Fails unless an erasure names each tombstone. One that the reader has not reached yet is fetched from the store. */
export async function assertExplained(
  log: EventLog,
  stream: StreamName,
  { tombstones }: Bodies,
  known: Erasures,
): Promise<void> {
  const doubtful = tombstones.filter(({ seq, hash, by }) => known.erasedBy(seq, hash) !== by);
  const ahead = new Erasures();
  for (const by of new Set(doubtful.map((tombstone) => tombstone.by))) {
    const [record] = await log.read(stream, by, 1, { payloads: false });
    ahead.add(record && erasureIn(checkedEntry(record).header));
  }
  const forged = doubtful.find(({ seq, hash, by }) => by <= seq || ahead.erasedBy(seq, hash) !== by);
  if (forged) throw unexplained(forged);
}
