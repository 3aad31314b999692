import { binaryEvent, type BinaryEventData, type RecordedEvent } from '@eventstore/db-client';
import { NIL, v5 } from 'uuid';
import { AppendConflict, LogNeedsRepair, LogUnavailable, reasonOf } from '../../errors';
import {
  bytesOf,
  EMPTY,
  type Erasure,
  type EventLog,
  type Head,
  type LogRecord,
  NO_PAYLOAD,
  type OpenOptions,
  PAGE_BYTES,
  type ReadOptions,
  type StreamName,
} from '../../event-log';
import { Erasures } from '../../format/erasures';
import { EventStoreClient } from './eventstore-client';
import { NoLeader } from './eventstore-connection';
import { VERIFY_IS_ALWAYS_ON } from './eventstore-errors';
import { Retention } from './eventstore-retention';
import { type EventStoreSettings, readEventStoreUrl } from './eventstore-url';

/** Older servers refuse an append of 1 MiB. This leaves room for ids and metadata. */
const APPEND_BYTES = 900 * 1024;
const EVENT_OVERHEAD = 256;
const PARALLEL_READS = 16;

interface Metadata {
  hash: string;
  /** Set when the record's bytes stand in a stream of their own. */
  parts?: number;
  bytes?: number;
}

const encoded = ({ header, payload }: LogRecord): Buffer => Buffer.concat([Buffer.from(`${header}\n`), payload]);

/** The same on every try, which is what makes the server treat a retry as one. */
const partId = (recordId: string, part: number): string => v5(`${recordId}/${part}`, NIL);

export class EventStoreLog implements EventLog {
  readonly kind = 'eventstoredb';
  private readonly client: EventStoreClient;
  private readonly retention: Retention;
  /** The newest record that was seen on each stream, and during which contact with the server. */
  private readonly newest = new Map<StreamName, Head & { contact?: number }>();
  /** The ids in each stream's latest append. */
  private readonly offered = new Map<StreamName, string[]>();

  private constructor(private readonly settings: EventStoreSettings) {
    this.client = new EventStoreClient(settings);
    this.retention = new Retention(this.client);
  }

  static async open(url: string, { warn }: OpenOptions): Promise<EventStoreLog> {
    const settings = readEventStoreUrl(url);
    const log = await EventStoreLog.reach(settings).catch(async (error: unknown) => {
      throw error instanceof NoLeader ? await EventStoreLog.faultOfSeeds(settings, error) : error;
    });
    if (settings.asksNotToVerify) warn?.(VERIFY_IS_ALWAYS_ON);
    return log;
  }

  private static async reach(settings: EventStoreSettings): Promise<EventStoreLog> {
    const log = new EventStoreLog(settings);
    try {
      await log.client.last(log.nameOf('catalog'));
      return log;
    } catch (error) {
      await log.close();
      throw error;
    }
  }

  /** Discovery hides why a host gave no answer, such as a certificate that is not trusted. Asking it directly shows that. */
  private static async faultOfSeeds(settings: EventStoreSettings, noLeader: NoLeader): Promise<unknown> {
    const tries = await Promise.allSettled(
      settings.seeds.map(async (connectionString) =>
        (await EventStoreLog.reach({ ...settings, connectionString })).close(),
      ),
    );
    const failures = tries.flatMap((tried): unknown[] => (tried.status === 'rejected' ? [tried.reason] : []));
    const common = failures.length === tries.length ? failures[0] : undefined;
    return failures.find((failure) => failure instanceof LogNeedsRepair) ?? common ?? noLeader;
  }

  /** An event cannot be edited, so the bodies are gone only from a log that was restored without them. */
  async erase(stream: StreamName, erasures: readonly Erasure[]): Promise<boolean> {
    const erased = new Erasures(erasures);
    for (const seq of erased.seqs) {
      const [record] = await this.read(stream, seq, 1, { payloads: true });
      if (!record?.payload.equals(erased.mask(record).payload)) return false;
    }
    return true;
  }

  async append(stream: StreamName, after: Head, records: readonly LogRecord[]): Promise<void> {
    const { contact } = this.client;
    await this.retention.assertKept(this.nameOf(stream));
    await this.assertHolds(stream, after);
    let room = APPEND_BYTES - records.length * EVENT_OVERHEAD;
    const events: BinaryEventData[] = [];
    for (const record of records) {
      const bytes = encoded(record);
      const fits = bytes.length <= room;
      const metadata: Metadata = fits
        ? { hash: record.hash }
        : { hash: record.hash, parts: await this.writeParts(record.id, bytes), bytes: bytes.length };
      if (fits) room -= bytes.length;
      events.push(
        binaryEvent({
          id: record.id,
          type: 'metaledger.record',
          data: fits ? bytes : NO_PAYLOAD,
          metadata: { ...metadata },
        }),
      );
    }
    this.offered.set(
      stream,
      records.map(({ id }) => id),
    );
    await this.client.append(this.nameOf(stream), after.seq, events);
    this.saw(stream, records.at(-1), contact);
  }

  async read(stream: StreamName, from: number, limit: number, options: ReadOptions): Promise<LogRecord[]> {
    const { contact } = this.client;
    const page: LogRecord[] = [];
    let bytes = 0;
    // Payloads travel whether they are wanted or not, so a page of headers may take several calls.
    for (let more = true; more && page.length < limit && bytes < PAGE_BYTES;) {
      const events = await this.eventsFrom(stream, from + page.length, limit - page.length);
      more = events.reduce((sum, event) => sum + sizeOf(event), 0) >= PAGE_BYTES;
      for (const event of events) {
        const record = await this.recordOf(event, options);
        page.push(record);
        bytes += bytesOf(record);
      }
    }
    if (from === 1 && page.length === 0) await this.retention.assertKept(this.nameOf(stream));
    this.saw(stream, page.at(-1), contact);
    return page;
  }

  async readAt(stream: StreamName, seqs: readonly number[], options: ReadOptions): Promise<LogRecord[]> {
    const runs: { from: number; length: number }[] = [];
    for (const seq of seqs) {
      const run = runs.at(-1);
      if (run && run.from + run.length === seq) run.length++;
      else runs.push({ from: seq, length: 1 });
    }
    const page: LogRecord[] = [];
    let bytes = 0;
    // Few runs are read at once to begin with, and more while they turn out small.
    for (let width = 1; runs.length > 0; width = Math.min(PARALLEL_READS, 2 * width)) {
      const reads = runs.splice(0, width).map(async ({ from, length }) => ({
        length,
        found: await this.read(stream, from, length, options),
      }));
      for (const { length, found } of await Promise.all(reads)) {
        page.push(...found);
        bytes += found.reduce((sum, record) => sum + bytesOf(record), 0);
        if (bytes >= PAGE_BYTES) return page;
        if (found.length < length) await this.retention.check(this.nameOf(stream));
      }
    }
    return page;
  }

  async head(stream: StreamName): Promise<Head> {
    const name = this.nameOf(stream);
    let last = await this.client.last(name);
    if (!last && stream !== 'restore') {
      await this.retention.check(name);
      // A deleted stream may have been brought back just before that check.
      last = await this.client.last(name);
    }
    return last ? { seq: seqOf(last), hash: metadataOf(last).hash } : EMPTY;
  }

  async assertWritable(stream: StreamName): Promise<void> {
    await this.retention.check(this.nameOf(stream));
    await this.client.tryAppend(this.nameOf(stream));
  }

  knownFault(stream: StreamName): Error | undefined {
    return this.retention.faultOf(this.nameOf(stream));
  }

  /** This node's own appends come back too, and need no read. */
  watch(stream: StreamName, onChange: () => void): () => void {
    const isKnown = (event: RecordedEvent): boolean =>
      seqOf(event) <= (this.newest.get(stream)?.seq ?? 0) || this.offered.get(stream)?.includes(event.id) === true;
    return this.client.subscribe(this.nameOf(stream), (event) => {
      if (!event || !isKnown(event)) onChange();
    });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private nameOf(stream: string): string {
    return `${this.settings.streamPrefix}-${stream}`;
  }

  /** The server checks only the revision, which a restored log could match. No log is restored while contact lasts. */
  private async assertHolds(stream: StreamName, head: Head): Promise<void> {
    const [newest, { contact }] = [this.newest.get(stream), this.client];
    if (contact !== undefined && newest?.contact === contact && newest.hash === head.hash) return;
    const [found] = await this.eventsFrom(stream, Math.max(head.seq, 1), 1);
    if (head.seq > 0 && (!found || metadataOf(found).hash !== head.hash)) throw new AppendConflict();
  }

  private saw(stream: StreamName, record: Head | undefined, contact: number | undefined): void {
    if (record && record.seq >= (this.newest.get(stream)?.seq ?? 0))
      this.newest.set(stream, { seq: record.seq, hash: record.hash, contact });
  }

  private async eventsFrom(stream: StreamName, seq: number, maxCount: number): Promise<RecordedEvent[]> {
    const name = this.nameOf(stream);
    let bytes = 0;
    const isEnough = (event: RecordedEvent): boolean => (bytes += sizeOf(event)) >= PAGE_BYTES;
    const events = await this.client.read(name, { fromRevision: BigInt(seq - 1), maxCount }, isEnough);
    return !events[0] || seqOf(events[0]) === seq ? events : this.retention.reportLoss(name);
  }

  /** Parts are inert until a record names them, so a failure here is a plain outage. */
  private async writeParts(recordId: string, bytes: Buffer): Promise<number> {
    const parts = Math.ceil(bytes.length / APPEND_BYTES);
    try {
      for (let part = 0; part < parts; part++) {
        const data = bytes.subarray(part * APPEND_BYTES, (part + 1) * APPEND_BYTES);
        await this.client.append(this.nameOf(`parts-${recordId}`), part, [
          binaryEvent({ id: partId(recordId, part), type: 'metaledger.part', data }),
        ]);
      }
    } catch (error) {
      if (error instanceof LogUnavailable) throw error;
      throw new LogUnavailable(`The EventStoreDB log did not take a large commit: ${reasonOf(error)}`);
    }
    return parts;
  }

  private async recordOf(event: RecordedEvent, { payloads }: ReadOptions): Promise<LogRecord> {
    const { hash: recordHash, parts } = metadataOf(event);
    const hasHeader = (part: RecordedEvent): boolean => !payloads && dataOf(part).includes('\n');
    const pieces =
      parts === undefined
        ? [event]
        : await this.client.read(this.nameOf(`parts-${event.id}`), { maxCount: parts }, hasHeader);
    const bytes = Buffer.concat(pieces.map(dataOf));
    // What is no record of ours gets an empty header, which the chain refuses in its turn.
    const end = Math.max(0, bytes.indexOf('\n'));
    return {
      seq: seqOf(event),
      id: event.id,
      hash: recordHash,
      header: bytes.toString('utf8', 0, end),
      payload: payloads ? bytes.subarray(end + 1) : NO_PAYLOAD,
    };
  }
}

const seqOf = (event: RecordedEvent): number => Number(event.revision) + 1;

const sizeOf = (event: RecordedEvent): number => metadataOf(event).bytes ?? dataOf(event).length;

const dataOf = ({ data }: RecordedEvent): Buffer =>
  ArrayBuffer.isView(data) ? Buffer.from(data.buffer, data.byteOffset, data.byteLength) : NO_PAYLOAD;

function metadataOf(event: RecordedEvent): Metadata {
  const metadata = event.metadata as Partial<Metadata> | undefined;
  return typeof metadata?.hash === 'string' ? (metadata as Metadata) : { hash: '' };
}
