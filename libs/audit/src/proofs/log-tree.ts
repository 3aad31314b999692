import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import {
  ChainBroken,
  checkedEntry,
  EMPTY,
  type Head,
  type LogRecord,
  LogUnavailable,
  MerkleTree,
  pagesOf,
} from '@metaledger/event-log';
import { LiveCatalog } from '@metaledger/ledger';
import { Pacer } from '@metaledger/platform';

/**
 * The Merkle tree over the catalog stream's headers. The boot does not build it, so a node that proves nothing pays
 * nothing. Once it is built, it takes in each commit as that is applied.
 */
@Injectable()
export class LogTree {
  private tree = new MerkleTree();
  private head = EMPTY;
  private isWanted = false;
  private isClosed = false;
  private readonly lock = new Mutex();

  constructor(private readonly live: LiveCatalog) {
    live.entries.subscribe(({ header, record }) => {
      if (this.isWanted && header.prevHash === this.head.hash) this.add(record);
    });
  }

  /** The tree of all that this node has applied, which is all durable. */
  current(): Promise<MerkleTree> {
    return this.lock.runExclusive(async () => {
      const { live } = this;
      while (this.head.seq < live.seq) await this.readUpTo({ seq: live.seq, hash: live.index.headHash });
      this.isWanted = true;
      return this.tree;
    });
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.lock.waitForUnlock();
  }

  /** The store is trusted only as far as its chain ends in the head that this node knows. */
  private async readUpTo(target: Head): Promise<void> {
    const pacer = new Pacer();
    try {
      for await (const page of pagesOf(this.live.stream.log, 'catalog', this.head.seq + 1, target.seq, {
        payloads: false,
      })) {
        if (this.isClosed) throw new LogUnavailable('This node is shutting down.');
        for (const record of page) this.add(checkedEntry(record, this.head).record);
        if (pacer.isDue) await pacer.pause();
      }
      if (this.head.hash !== target.hash)
        throw new ChainBroken(target.seq, 'the store no longer holds the commits that this node applied');
    } catch (error) {
      [this.tree, this.head] = [new MerkleTree(), EMPTY];
      throw error;
    }
  }

  private add({ seq, hash, header }: LogRecord): void {
    this.tree.add(header);
    this.head = { seq, hash };
  }
}
