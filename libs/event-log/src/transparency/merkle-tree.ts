import { hash } from 'node:crypto';

/** The tree of RFC 6962. */

const HASH_BYTES = 32;
const CHUNK = 4096;
/** The levels between the leaves and this one are worked out on need, which nearly halves the memory. */
const LOWEST_KEPT = 4;

export const leafHash = (data: string | Buffer): Buffer =>
  hash('sha256', typeof data === 'string' ? `\0${data}` : Buffer.concat([Buffer.of(0), data]), 'buffer');

export const nodeHash = (left: Buffer, right: Buffer): Buffer =>
  hash('sha256', Buffer.concat([Buffer.of(1), left, right]), 'buffer');

/** The largest power of two below a size. */
export function splitOf(size: number): number {
  let split = 1;
  while (split * 2 < size) split *= 2;
  return split;
}

/** Hashes side by side in a few buffers, since an object for each would cost several times as much. */
class HashList {
  length = 0;
  private readonly chunks: Buffer[] = [];

  push(value: Buffer): void {
    if (this.length % CHUNK === 0) this.chunks.push(Buffer.alloc(CHUNK * HASH_BYTES));
    value.copy(this.at(this.length++));
  }

  at(index: number): Buffer {
    const start = (index % CHUNK) * HASH_BYTES;
    return (this.chunks[Math.floor(index / CHUNK)] as Buffer).subarray(start, start + HASH_BYTES);
  }
}

export class MerkleTree {
  private readonly leaves = new HashList();
  /** The roots of whole subtrees, by their number of leaves. */
  private readonly levels = new Map([[1, this.leaves]]);

  get size(): number {
    return this.leaves.length;
  }

  add(data: string): void {
    this.leaves.push(leafHash(data));
    for (let width = 2 ** LOWEST_KEPT; this.size % width === 0; width *= 2) {
      const [middle, level] = [this.size - width / 2, this.levels.get(width) ?? new HashList()];
      level.push(nodeHash(this.hashOf(this.size - width, middle), this.hashOf(middle, this.size)));
      this.levels.set(width, level);
    }
  }

  /** The hash of the subtree over the leaves from `start` up to `end`, which must be one that the tree has or had. */
  readonly hashOf = (start: number, end: number): Buffer => {
    const width = end - start;
    const level = this.levels.get(width);
    if (level) return level.at(start / width);
    const middle = start + splitOf(width);
    return nodeHash(this.hashOf(start, middle), this.hashOf(middle, end));
  };
}
