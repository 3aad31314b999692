import { ChainBroken } from './errors';
import { EMPTY, type Erasure, type Head, type LogRecord } from './event-log';
import { Bodies, type Tombstone, unexplained } from './format/bodies';
import { checkedEntry, type Content, type Entry } from './format/entry';
import { erasureIn } from './format/erasures';

const placeOf = (seq: number, hash: string): string => `${seq} ${hash}`;

/** Checks one stream, a record at a time: every header, every body and every link. */
export class Verifier {
  head: Head = EMPTY;
  /** How many bodies have given way to a tombstone, and how many more an erasure names though they are still there. */
  readonly bodies = { erased: 0, stillStored: 0 };
  /** The tombstones whose erasure is yet to come, by its `seq`. */
  private readonly awaited = new Map<number, Map<string, Tombstone>>();

  /** `witness` is a head that was noted elsewhere. Only that can expose a tail that was cut or wholly rewritten. */
  constructor(private readonly witness?: Head) {}

  /** Whether the stream could end here. */
  get isSettled(): boolean {
    return this.awaited.size === 0;
  }

  check<Written extends Content>(record: LogRecord): Entry<Written> {
    const entry = checkedEntry<Written>(record, this.head);
    const bodies = new Bodies(entry);
    bodies.checkAll();
    if (record.seq === this.witness?.seq && record.hash !== this.witness.hash) {
      throw new ChainBroken(
        record.seq,
        'its hash is not the one that was noted, so it or an earlier commit was rewritten',
      );
    }
    this.settle(record.seq, erasureIn(entry.header));
    for (const tombstone of bodies.tombstones) this.expect(tombstone);
    this.head = { seq: record.seq, hash: record.hash };
    return entry;
  }

  finish(): Head {
    if (this.witness && this.witness.seq > this.head.seq) {
      throw new ChainBroken(
        this.head.seq + 1,
        `the log ends before it, though a head at seq ${this.witness.seq} was noted`,
      );
    }
    for (const seq of this.awaited.keys()) this.settle(seq, undefined);
    return this.head;
  }

  private expect(tombstone: Tombstone): void {
    const { seq, hash, by } = tombstone;
    if (by <= seq) throw unexplained(tombstone);
    this.awaited.set(by, (this.awaited.get(by) ?? new Map<string, Tombstone>()).set(placeOf(seq, hash), tombstone));
  }

  private settle(by: number, erasure: Erasure | undefined): void {
    const awaited = this.awaited.get(by);
    for (const { hash, seqs } of erasure?.bodies ?? []) {
      for (const seq of seqs) this.bodies[awaited?.delete(placeOf(seq, hash)) ? 'erased' : 'stillStored']++;
    }
    for (const tombstone of awaited?.values() ?? []) throw unexplained(tombstone);
    this.awaited.delete(by);
  }
}

export async function verify(records: AsyncIterable<LogRecord>, verifier = new Verifier()): Promise<Head> {
  for await (const record of records) verifier.check(record);
  return verifier.finish();
}
