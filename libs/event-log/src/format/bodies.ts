import { ChainBroken } from '../errors';
import { type ErasedBody, NO_PAYLOAD } from '../event-log';
import { type Entry, hashesIn, hashOf, splitPayload } from './entry';
import type { Erasures } from './erasures';
import { seqOnTombstone } from './tombstone';

/** It says that the record `by` erased the body `hash` of the record `seq`. Only that record can prove it. */
export interface Tombstone {
  readonly seq: number;
  readonly hash: string;
  readonly by: number;
}

export const unexplained = ({ seq }: Tombstone): ChainBroken =>
  new ChainBroken(seq, 'a body is missing, and no erasure names it');

/** The bodies of an entry, each checked against its hash when it is asked for. */
export class Bodies {
  readonly tombstones: Tombstone[] = [];
  private readonly byHash = new Map<string, Buffer | Tombstone>();
  private readonly kept: [hash: string, bytes: Buffer][] = [];
  private readonly seq: number;

  /** The bodies that `erasures` names count as erased, now or later, even if the entry has their bytes. */
  constructor(
    { header, record }: Entry,
    private readonly erasures?: Erasures,
  ) {
    const [hashes, bodies] = [hashesIn(header), splitPayload(record.payload)];
    this.seq = header.seq;
    if (bodies.length !== hashes.length)
      throw new ChainBroken(this.seq, `it has ${bodies.length} bodies where its events name ${hashes.length}`);
    for (const [at, hash] of hashes.entries()) {
      const bytes = bodies[at] ?? NO_PAYLOAD;
      const by = seqOnTombstone(bytes);
      const tombstone = by === undefined || hashOf(bytes) === hash ? undefined : { seq: this.seq, hash, by };
      if (tombstone) this.tombstones.push(tombstone);
      else this.kept.push([hash, bytes]);
      this.byHash.set(hash, tombstone ?? bytes);
    }
  }

  /** Nothing if the body is erased. */
  text(hash: string): string | undefined {
    const bytes = this.byHash.get(hash) ?? NO_PAYLOAD;
    if (!Buffer.isBuffer(bytes) || this.erasures?.erasedBy(this.seq, hash) !== undefined) return undefined;
    return this.checked(hash, bytes).toString();
  }

  erasureEntry(hash: string): ErasedBody | undefined {
    return this.erasures?.entryOn(this.seq, hash);
  }

  checkAll(): void {
    for (const [hash, bytes] of this.kept) this.checked(hash, bytes);
  }

  private checked(hash: string, bytes: Buffer): Buffer {
    if (hashOf(bytes) !== hash) throw new ChainBroken(this.seq, 'a body does not match its hash');
    return bytes;
  }
}
