import { ChainBroken } from './errors';
import { EMPTY, type Head, type LogRecord } from './event-log';
import { Bodies, checkedEntry, type Content, type Entry } from './format/entry';

/** Checks one stream, a record at a time: every header, every body and every link. */
export class Verifier {
  head: Head = EMPTY;

  /** `witness` is a head that was noted elsewhere. Only that can expose a tail that was cut or wholly rewritten. */
  constructor(private readonly witness?: Head) {}

  check<Written extends Content>(record: LogRecord): Entry<Written> {
    const entry = checkedEntry<Written>(record, this.head);
    new Bodies(entry).checkAll();
    if (record.seq === this.witness?.seq && record.hash !== this.witness.hash) {
      throw new ChainBroken(
        record.seq,
        'its hash is not the one that was noted, so it or an earlier commit was rewritten',
      );
    }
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
    return this.head;
  }
}

export async function verify(records: AsyncIterable<LogRecord>, witness?: Head): Promise<Head> {
  const verifier = new Verifier(witness);
  for await (const record of records) verifier.check(record);
  return verifier.finish();
}
