import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import type { Clock } from '@metaledger/platform';
import { AppendConflict, LogUnavailable, LogUnusable, OutcomeUnknown } from './errors';
import {
  EMPTY,
  type EventLog,
  type Head,
  type LogRecord,
  PAGE_BYTES,
  pagesOf,
  type ReadOptions,
  type StreamName,
} from './event-log';
import { chain, checkedEntry, type Content, type Entry } from './format/entry';
import { settledAppend } from './settled-append';
import { WriteHealth } from './write-health';

const PAGE = 1000;
/** Each turn takes in the pages that a scan has ready, and those that wait in the heap grow old there. */
const SCANNED_IN_A_TURN = 16;
const POLL_MS = 1000;
const WRITE_ATTEMPTS = 100;

/** Takes in consecutive entries. It must apply all of them or none. */
export type Apply<Written extends Content> = (entries: Entry<Written>[]) => void | Promise<void>;

/** One node's place in one hash-chained stream: it reads what others append, and appends after what it has read. */
export class HashChainedStream<Written extends Content> {
  head: Head = EMPTY;
  /** Once set, this node never writes again. */
  fatal?: LogUnusable;
  private lastFailure?: Error;
  private readonly writes: WriteHealth;
  private lastTime = '';
  private readonly lock = new Mutex();
  private nextSync?: Promise<void>;
  private stopFollowing?: () => void;

  constructor(
    readonly log: EventLog,
    private readonly clock: Clock,
    readonly stream: StreamName,
    private readonly apply: Apply<Written>,
    private readonly options: ReadOptions = { payloads: false },
  ) {
    this.writes = new WriteHealth(log, stream);
  }

  /** Why the store cannot be read, or cannot be written. */
  get outage(): Error | undefined {
    return this.lastFailure ?? this.writes.failure;
  }

  /** `catchUp` and `append` move the head, so they run one at a time, inside this. */
  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.lock.runExclusive(work);
  }

  /** Resolves once everything appended before this call is applied. Concurrent calls share one read. */
  sync(): Promise<void> {
    return (this.nextSync ??= this.exclusive(async () => {
      this.nextSync = undefined;
      await this.catchUp();
    }));
  }

  /** Goes through every header from the start, with no payloads. It comes before any other call. */
  async replayHeaders(apply: Apply<Written>): Promise<void> {
    const { log, stream } = this;
    const applyAll = async (pages: AsyncIterable<LogRecord[]> | LogRecord[][], pagesInATurn: number): Promise<void> => {
      let count = 0;
      for await (const records of pages) {
        // This lets the request for the next page leave, and health checks in.
        if (count++ % pagesInATurn === 0) await nextTurn();
        const entries = this.continuing(records);
        await apply(entries);
        this.advance(entries);
      }
    };
    const { seq } = await log.head(stream);
    await applyAll(log.scan?.(stream) ?? [], SCANNED_IN_A_TURN);
    await applyAll(pagesOf(log, stream, this.head.seq + 1, seq, { payloads: false }), 1);
  }

  /** Applies what is new, and says whether anything was. */
  async catchUp(): Promise<boolean> {
    if (this.fatal) throw this.fatal;
    const start = this.head.seq;
    try {
      for (;;) {
        const entries = await this.readNew();
        if (entries.length === 0) break;
        await this.apply(entries);
        this.advance(entries);
        if (entries.length < PAGE && !isLarge(entries)) break;
        await nextTurn();
      }
    } catch (error) {
      this.noteFailure(error);
      throw error;
    }
    this.lastFailure = undefined;
    return this.head.seq > start;
  }

  /** A time for the next entry: now, unless an earlier entry came from a clock that runs ahead. */
  stamp(): string {
    const time = this.clock.now().toISOString();
    return time > this.lastTime ? time : this.lastTime;
  }

  /** Appends entries that are chained onto the head. The caller applies them. */
  async append(entries: readonly Entry<Written>[]): Promise<void> {
    if (this.fatal) throw this.fatal;
    const records = entries.map(({ record }) => record);
    try {
      await settledAppend(this.log, this.stream, this.head, records);
    } catch (error) {
      this.writes.noteFailure(records, error);
      this.noteFailure(error);
      throw error;
    }
    this.writes.noteSuccess();
    this.lastFailure = undefined;
    this.advance(entries);
  }

  /** Decides at the head, appends and applies. `decide` runs again after a lost race. */
  write(decide: () => Written | undefined, bodies?: readonly string[]): Promise<void> {
    return this.exclusive(async () => {
      for (let attempt = 0; attempt < WRITE_ATTEMPTS; attempt++) {
        await this.catchUp();
        const content = decide();
        if (!content) return;
        const entries = [chain(this.head, this.stamp(), content, bodies)];
        try {
          await this.append(entries);
          await this.apply(entries);
          return;
        } catch (error) {
          if (!(error instanceof AppendConflict)) throw error;
        }
      }
      throw new LogUnavailable('Other nodes kept appending first.');
    });
  }

  /** Keeps up with other nodes. The poll covers lost hints, and notices an outage and its end. */
  async follow(onFailure: (error: unknown) => void): Promise<void> {
    const sync = (): void => {
      if (!this.fatal) this.sync().catch(onFailure);
    };
    const checkWrites = (): Promise<void> => this.writes.checkIfDue().catch(onFailure);
    await checkWrites();
    const poll = setInterval(() => {
      sync();
      if (!this.fatal) void checkWrites();
    }, POLL_MS).unref();
    const unwatch = this.log.watch(this.stream, sync);
    this.stopFollowing = () => {
      clearInterval(poll);
      unwatch();
    };
  }

  async stop(): Promise<void> {
    this.stopFollowing?.();
    await Promise.all([this.lock.waitForUnlock(), this.writes.checking]);
  }

  /** Makes sure that the record we know as the head is still there: a log restored under us would differ. */
  private async readNew(): Promise<Entry<Written>[]> {
    const { log, stream, head } = this;
    const records = await log.read(stream, head.seq + 1, PAGE, this.options);
    // A new record vouches for the head by naming its hash.
    if (head.seq > 0 && !records[0]?.header.includes(head.hash) && !(await this.holdsHead())) {
      throw new LogUnusable(
        `The ${stream} stream no longer holds seq ${head.seq} as this node knew it. If it was restored, restart the node.`,
      );
    }
    return this.continuing(records);
  }

  /** The end of the stream is asked for first, since the record itself may be large. */
  private async holdsHead(): Promise<boolean> {
    const { log, stream, head } = this;
    const end = await log.head(stream);
    const found = end.seq > head.seq ? (await log.read(stream, head.seq, 1, { payloads: false }))[0] : end;
    return found?.hash === head.hash;
  }

  private continuing(records: readonly LogRecord[]): Entry<Written>[] {
    return records.map((record, at) => checkedEntry<Written>(record, at === 0 ? this.head : records[at - 1]));
  }

  private advance(entries: readonly Entry<Written>[]): void {
    const last = entries.at(-1);
    if (!last) return;
    this.head = { seq: last.record.seq, hash: last.record.hash };
    this.lastTime = last.header.ts;
  }

  private noteFailure(error: unknown): void {
    if (error instanceof LogUnusable) this.fatal = error;
    if (error instanceof LogUnavailable || error instanceof OutcomeUnknown) this.lastFailure = error;
  }
}

/** Whether a page may have ended for its size, rather than at the end of the stream. */
const isLarge = (entries: readonly Entry[]): boolean =>
  entries.reduce((bytes, { record }) => bytes + record.header.length * 3 + record.payload.length, 0) >= PAGE_BYTES;
