import { addTo, type ItemRef, nameKey } from '@metaledger/catalog';
import { type EventLog, Journal, LogUnavailable, unseal } from '@metaledger/event-log';

/** Who was refused what, and why. Never the body. */
export interface RefusalRecord extends Partial<ItemRef> {
  ts: string;
  actor: string;
  command: string;
  code: string;
  rules: string[];
  requestId?: string;
  /** The items that the findings of a batch name. */
  items?: ItemRef[];
  /** Set when the record stands for this many refusals that came too fast to list. */
  count?: number;
}

interface Written {
  events: ({ event: 'CommandRefused' | 'RefusalsCounted' } & RefusalRecord)[];
}

const BURST = 100;
const REFILL_PER_SECOND = 1;
const COUNT_EVERY_MS = 5000;
const MOST_UNWRITTEN = 1000;
const PAGE = 100;

const itemsOf = ({ type, name, organizationId, items = [] }: RefusalRecord): ItemRef[] =>
  type !== undefined && name !== undefined ? [{ type, name, organizationId }] : items;

const concerns = (record: RefusalRecord, ref: ItemRef): boolean =>
  itemsOf(record).some((item) => nameKey(item) === nameKey(ref) && item.organizationId === ref.organizationId);

/** Refusals have a stream of their own, so that they never contend with commits. */
export class RefusalLog {
  private readonly journal: Journal<Written>;
  private readonly seqsByTopic = new Map<string, number[]>();
  private readonly allowances = new Map<string, { left: number; at: number }>();
  private readonly counted = new Map<string, RefusalRecord & { count: number }>();
  private readonly timer: NodeJS.Timeout;
  private unwritten: Written['events'] = [];
  private flushing: Promise<void> = Promise.resolve();

  constructor(
    log: EventLog,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.journal = new Journal<Written>(log, 'refusals', (entries) => {
      for (const { header } of entries) {
        const topics = header.events.flatMap((record) => [`actor:${record.actor}`, ...itemsOf(record).map(nameKey)]);
        for (const topic of new Set(topics)) addTo(this.seqsByTopic, topic, header.seq);
      }
    });
    this.timer = setInterval(() => void this.flushCounts().catch(onFailure), COUNT_EVERY_MS).unref();
  }

  /** Resolves once the refusal is durable or counted. A failure to record it never hides the refusal itself. */
  async record(refusal: Omit<RefusalRecord, 'ts'>): Promise<void> {
    const record = { ts: new Date().toISOString(), ...refusal };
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
  async list(
    limit: number,
    about: { actor?: string; item?: ItemRef },
    accept: (record: RefusalRecord) => boolean,
  ): Promise<RefusalRecord[]> {
    await this.flushCounts();
    await this.journal.sync();
    const { actor, item } = about;
    const topic = item ? nameKey(item) : actor === undefined ? undefined : `actor:${actor}`;
    const seqs = topic === undefined ? undefined : (this.seqsByTopic.get(topic) ?? []);
    const found: RefusalRecord[] = [];
    for (let end = seqs?.length ?? this.journal.head.seq; end > 0 && found.length < limit; end -= PAGE) {
      const start = Math.max(0, end - PAGE);
      const page = seqs?.slice(start, end) ?? Array.from({ length: end - start }, (_, at) => start + at + 1);
      const records = await this.journal.log.readAt('refusals', page, { payloads: false });
      const refusals = records
        .flatMap((record) => unseal<Written>(record).header.events)
        .map(({ event: _, ...refusal }) => refusal);
      found.push(
        ...refusals
          .reverse()
          .filter(
            (record) => (actor ?? record.actor) === record.actor && (!item || concerns(record, item)) && accept(record),
          ),
      );
    }
    return found.slice(0, limit);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.flushCounts().catch(this.onFailure);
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
        await this.journal.write(() => ({ events }));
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
