import { Inject, Injectable } from '@nestjs/common';
import {
  assertExplained,
  Bodies,
  ChainBroken,
  checkedEntry,
  EVENT_LOG,
  type EventLog,
  type LogRecord,
} from '@metaledger/event-log';
import { Pacer, ReadQueue, WeakCache, yieldToEventLoop } from '@metaledger/platform';
import { type Commit, type CommitContent, commitOf } from '../commit';
import { HistoryIndex } from './history-index';

export interface OpenCommit {
  commit: Commit;
  bodies: Bodies;
}

const BATCH = 200;
/** From this size on, a header or a payload is worth sharing. */
const LARGE_BYTES = 64 * 1024;
const LONG_READ_BYTES = 1024 * 1024;

/** Old commits, read from the store on demand. A read holds one page of the store and one parsed commit at a time. */
@Injectable()
export class CommitReader {
  private readonly headers = new WeakCache<number, Commit>(1000);
  /** Whoever browses one item of a bundle soon asks for another. */
  private readonly opened = new WeakCache<number, OpenCommit>(16);
  /** Short reads have a queue of their own, so that they do not wait behind long ones. */
  private queues?: Record<'short' | 'long', ReadQueue> = { short: new ReadQueue(4), long: new ReadQueue(2) };

  constructor(
    @Inject(EVENT_LOG) private readonly log: EventLog,
    private readonly index: HistoryIndex,
  ) {}

  withoutQueues(): CommitReader {
    return Object.assign(new CommitReader(this.log, this.index), { queues: undefined });
  }

  /** Spares those who follow the log from reading a commit that this node has just applied. */
  remember(commit: Commit): void {
    if (!this.headers.get(commit.seq)) this.headers.set(commit.seq, commit);
  }

  /** What `pick` takes from each commit, in the order of `seqs`. The rest is let go at once. */
  async map<Picked>(seqs: readonly number[], pick: (commit: Commit) => Picked): Promise<Picked[]> {
    const picked = new Map<number, Picked>();
    await this.each(seqs, {
      payloads: false,
      cache: this.headers,
      parse: (record) => commitOf(checkedEntry<CommitContent>(record)),
      visit: (commit) => void picked.set(commit.seq, pick(commit)),
    });
    return seqs.map((seq) => picked.get(seq) as Picked);
  }

  async commit(seq: number): Promise<Commit> {
    const [commit] = await this.map([seq], (found) => found);
    return commit as Commit;
  }

  /** Commits with their bodies, in ascending order. `visit` must not use this reader. */
  eachOpened(seqs: Iterable<number>, visit: (opened: OpenCommit) => void | Promise<void>): Promise<void> {
    const parse = (record: LogRecord): OpenCommit => {
      const entry = checkedEntry<CommitContent>(record);
      return { commit: commitOf(entry), bodies: new Bodies(entry, this.index.erasures) };
    };
    const checked = async (opened: OpenCommit): Promise<void> => {
      await assertExplained(this.log, 'catalog', opened.bodies, this.index.erasures);
      await visit(opened);
    };
    return this.each([...new Set(seqs)], { payloads: true, cache: this.opened, parse, visit: checked });
  }

  private each<Parsed extends object>(seqs: readonly number[], reading: Reading<Parsed>): Promise<void> {
    const ascending = seqs.toSorted((left, right) => left - right);
    const read = (): Promise<void> => this.visitAll(ascending, reading);
    if (!this.queues || ascending.every((seq) => reading.cache.get(seq))) return read();
    const bytes = ascending.reduce((sum, seq) => sum + this.index.headerBytes(seq), 0);
    return this.queues[bytes > LONG_READ_BYTES ? 'long' : 'short'].run(read);
  }

  private async visitAll<Parsed extends object>(seqs: readonly number[], reading: Reading<Parsed>): Promise<void> {
    const { payloads, cache, parse, visit } = reading;
    const pacer = new Pacer();
    let page: LogRecord[] = [];
    for (const [at, seq] of seqs.entries()) {
      let parsed = cache.get(seq);
      let record = page[0]?.seq === seq ? page.shift() : undefined;
      if (!parsed) {
        if (!record) [record, ...page] = await this.log.readAt('catalog', seqs.slice(at, at + BATCH), { payloads });
        if (record?.seq !== seq) throw new ChainBroken(seq, 'the store no longer has that commit');
        parsed = parse(record);
        if (record.header.length + record.payload.length >= LARGE_BYTES) cache.set(seq, parsed);
      }
      // Many readers may be handed one large commit in the same turn.
      if (this.index.headerBytes(seq) >= LARGE_BYTES) await yieldToEventLoop();
      await visit(parsed);
      if (pacer.isDue) await pacer.pause();
    }
  }
}

interface Reading<Parsed extends object> {
  payloads: boolean;
  cache: WeakCache<number, Parsed>;
  parse: (record: LogRecord) => Parsed;
  visit: (parsed: Parsed) => void | Promise<void>;
}
