import { Inject, Injectable } from '@nestjs/common';
import {
  checkedEntry,
  EVENT_LOG,
  type EventLog,
  HashChainedStream,
  type LogRecord,
  LogUnavailable,
} from '@metaledger/event-log';
import { addTo } from '@metaledger/json';
import { Clock, LOGGER, type Logger, Pacer } from '@metaledger/platform';
import { countUpTo } from '../history/sorted';
import { itemsOf, type RefusalRecord } from './refusal-record';

/** `id` is the record's seq, a dot, and the refusal's place in that record. */
export type ListedRefusal = RefusalRecord & { id: string };

/** Narrows the records that are read. It may let through more than it names. */
export interface RefusalSearch {
  actor?: string;
  /** Any of these. */
  names?: readonly string[];
  packageId?: string;
  /** Only the refusals before the one with this id. */
  before?: string;
  since?: number;
}

interface Written {
  events: ({ event: 'CommandRefused' | 'RefusalsCounted' } & RefusalRecord)[];
}

const BURST = 100;
const REFILL_PER_SECOND = 1;
const COUNT_EVERY_MS = 5000;
const MOST_UNWRITTEN = 1000;
const PAGE = 100;

const topicsOf = ({ actor, name, packageId }: RefusalSearch & { name?: string }): string[] =>
  Object.entries({ name, packageId, actor }).flatMap(([key, value]) => (value === undefined ? [] : `${key}:${value}`));

/** Refusals have a stream of their own, so that they never contend with commits. */
@Injectable()
export class RefusalLog {
  private readonly stream: HashChainedStream<Written>;
  private readonly seqsByTopic = new Map<string, number[]>();
  private readonly allowances = new Map<string, { left: number; at: number }>();
  private readonly counted = new Map<string, RefusalRecord & { count: number }>();
  private readonly timer: NodeJS.Timeout;
  private unwritten: Written['events'] = [];
  private flushing: Promise<void> = Promise.resolve();

  constructor(
    @Inject(EVENT_LOG) log: EventLog,
    private readonly clock: Clock,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {
    this.stream = new HashChainedStream<Written>(log, clock, 'refusals', (entries) => {
      for (const { header } of entries) {
        const topics = header.events.flatMap((record) => [record, ...itemsOf(record)].flatMap(topicsOf));
        for (const topic of new Set(topics)) addTo(this.seqsByTopic, topic, header.seq);
      }
    });
    this.timer = setInterval(() => void this.flushCounts().catch(this.onFailure), COUNT_EVERY_MS).unref();
  }

  /** Resolves once the refusal is durable or counted. A failure to record it never hides the refusal itself. */
  async record(refusal: Omit<RefusalRecord, 'ts'>): Promise<void> {
    const record = { ts: this.clock.now().toISOString(), ...refusal };
    const { ts, actor, organizationId } = record;
    if (this.unwritten.length < MOST_UNWRITTEN && this.allows(actor)) {
      this.unwritten.push({ event: 'CommandRefused', ...record });
      await this.flush().catch(this.onFailure);
      return;
    }
    const key = JSON.stringify([actor, organizationId]);
    const count = (this.counted.get(key)?.count ?? 0) + 1;
    this.counted.set(key, { ts, actor, organizationId, command: '*', code: 'TOO_MANY_REFUSALS', rules: [], count });
  }

  /** Newest first. */
  async *list(search: RefusalSearch): AsyncGenerator<ListedRefusal> {
    // What cannot be written now is listed later. A full disk must not hide what was written.
    await this.flushCounts().catch(this.onFailure);
    await this.stream.sync();
    const [lastSeq = Infinity, lastPlace = 0] = search.before?.split('.').map(Number) ?? [];
    const topics = search.names?.map((name) => topicsOf({ name })).flat() ?? topicsOf(search).slice(0, 1);
    const lists = topics.map((topic) => this.seqsByTopic.get(topic) ?? []);
    const seqs = lists.length > 1 ? [...new Set(lists.flat())].sort((left, right) => left - right) : lists[0];
    const pacer = new Pacer();
    for (let end = seqs ? countUpTo(seqs, lastSeq) : Math.min(lastSeq, this.stream.head.seq); end > 0; end -= PAGE) {
      const start = Math.max(0, end - PAGE);
      const page = seqs?.slice(start, end) ?? Array.from({ length: end - start }, (_, at) => start + at + 1);
      for (const record of (await this.recordsAt(page)).reverse()) {
        const { seq, ts, events } = checkedEntry<Written>(record).header;
        // A record is written after the refusals that it holds.
        if (Date.parse(ts) < (search.since ?? 0)) return;
        const listed = events.map(({ event: _, ...refusal }, place) => ({ id: `${seq}.${place}`, ...refusal }));
        yield* listed.slice(0, seq === lastSeq ? lastPlace : undefined).reverse();
        if (pacer.isDue) await pacer.pause();
      }
    }
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.flushCounts().catch(this.onFailure);
  }

  private readonly onFailure = (error: unknown): void =>
    this.logger.warn({ reason: String(error) }, 'a refusal could not be recorded');

  private async recordsAt(seqs: readonly number[]): Promise<LogRecord[]> {
    const page = await this.stream.log.readAt('refusals', seqs, { payloads: false });
    return page.length === 0 || page.length === seqs.length
      ? page
      : [...page, ...(await this.recordsAt(seqs.slice(page.length)))];
  }

  private allows(actor: string): boolean {
    const now = performance.now();
    const { left, at } = this.allowances.get(actor) ?? { left: BURST, at: now };
    const available = Math.min(BURST, left + ((now - at) / 1000) * REFILL_PER_SECOND);
    this.allowances.set(actor, { left: available >= 1 ? available - 1 : available, at: now });
    return available >= 1;
  }

  private flushCounts(): Promise<void> {
    const refilledBefore = performance.now() - (BURST / REFILL_PER_SECOND) * 1000;
    for (const [actor, { at }] of this.allowances) if (at < refilledBefore) this.allowances.delete(actor);
    if (this.unwritten.length < MOST_UNWRITTEN) {
      for (const record of this.counted.values()) this.unwritten.push({ event: 'RefusalsCounted', ...record });
      this.counted.clear();
    }
    return this.flush();
  }

  /** One write at a time takes all that is waiting. What the store certainly did not take is kept for the next. */
  private flush(): Promise<void> {
    const write = async (): Promise<void> => {
      const events = this.unwritten.splice(0);
      if (events.length === 0) return;
      try {
        await this.stream.write(() => ({ events }));
      } catch (error) {
        if (error instanceof LogUnavailable) this.unwritten = [...events, ...this.unwritten];
        throw error;
      }
    };
    // Those who wait behind a failed write share its failure, rather than each trying the store in turn.
    const flushing = this.flushing.then(write);
    this.flushing = flushing;
    flushing.catch(() => {
      if (this.flushing === flushing) this.flushing = Promise.resolve();
    });
    return flushing;
  }
}
