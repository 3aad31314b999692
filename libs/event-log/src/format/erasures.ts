import type { ErasedBody, Erasure, LogRecord } from '../event-log';
import { type Content, hashesIn, joinBodies, splitPayload } from '../format/entry';
import { tombstoneFor } from '../format/tombstone';

export const ERASURE = 'BodiesErased';

export function erasureIn({ seq, events }: Content & { seq: number }): Erasure | undefined {
  if (!events.some(({ event }) => event === ERASURE)) return undefined;
  return { seq, bodies: events.flatMap(({ event, bodies = [] }) => (event === ERASURE ? bodies : [])) };
}

/** Which bodies of one stream are erased, whether or not the store still has their bytes. */
export class Erasures {
  readonly all: Erasure[] = [];
  private readonly bySeq = new Map<number, Map<string, { by: number; body: ErasedBody }>>();

  constructor(erasures: Iterable<Erasure> = []) {
    for (const erasure of erasures) this.add(erasure);
  }

  add(erasure: Erasure | undefined): void {
    if (!erasure) return;
    this.all.push(erasure);
    for (const body of erasure.bodies) {
      for (const seq of body.seqs) {
        const erased = this.bySeq.get(seq) ?? new Map<string, { by: number; body: ErasedBody }>();
        this.bySeq.set(seq, erased.set(body.hash, erased.get(body.hash) ?? { by: erasure.seq, body }));
      }
    }
  }

  /** The records that have lost a body, in order. */
  get seqs(): number[] {
    return [...this.bySeq.keys()].sort((left, right) => left - right);
  }

  /** The `seq` that erased a body of the record at `seq`. */
  erasedBy(seq: number, hash: string): number | undefined {
    return this.bySeq.get(seq)?.get(hash)?.by;
  }

  /** What that erasure says of the body. */
  entryOn(seq: number, hash: string): ErasedBody | undefined {
    return this.bySeq.get(seq)?.get(hash)?.body;
  }

  /** A record with a tombstone in place of each erased body. */
  mask(record: LogRecord): LogRecord {
    const erased = this.bySeq.get(record.seq);
    if (!erased) return record;
    const hashes = hashesIn(JSON.parse(record.header) as Content);
    const bodies = splitPayload(record.payload).map((body, at) => {
      const seq = erased.get(hashes[at] ?? '')?.by;
      return seq === undefined ? body : tombstoneFor(seq);
    });
    return { ...record, payload: joinBodies(bodies) };
  }
}
