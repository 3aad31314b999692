import { hash } from 'node:crypto';
import { binaryEvent, type BinaryEventData, type RecordedEvent } from '@eventstore/db-client';
import { AppendConflict, ChainBroken, LogUnavailable, reasonOf } from '../errors';
import {
  EMPTY,
  type EventLog,
  type Head,
  type LogRecord,
  NO_PAYLOAD,
  PAGE_BYTES,
  pagesOf,
  type ReadOptions,
  type StreamName,
} from '../event-log';
import { EventStoreClient } from './eventstore-client';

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

const bytesOf = ({ header, payload }: LogRecord): Buffer => Buffer.concat([Buffer.from(`${header}\n`), payload]);

/** The same on every try, which is what makes the server treat a retry as one. */
const partId = (recordId: string, part: number): string =>
  hash('sha256', `${recordId}/${part}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');

export class EventStoreLog implements EventLog {
  readonly kind = 'eventstoredb';

  private constructor(
    private readonly client: EventStoreClient,
    private readonly prefix: string,
  ) {}

  static async open(url: string, prefix = 'metaledger'): Promise<EventStoreLog> {
    const log = new EventStoreLog(new EventStoreClient(url), prefix);
    try {
      await log.head('catalog');
      return log;
    } catch (error) {
      await log.close();
      throw error;
    }
  }

  async append(stream: StreamName, after: Head, records: readonly LogRecord[]): Promise<void> {
    // The server checks only the revision, which a restored log could match.
    const [last] = await this.eventsFrom(stream, Math.max(after.seq, 1), 1);
    if (after.seq > 0 && (!last || metadataOf(last).hash !== after.hash)) throw new AppendConflict();
    let room = APPEND_BYTES - records.length * EVENT_OVERHEAD;
    const events: BinaryEventData[] = [];
    for (const record of records) {
      const bytes = bytesOf(record);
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
    await this.client.append(this.nameOf(stream), after.seq, events);
  }

  async read(stream: StreamName, from: number, limit: number, options: ReadOptions): Promise<LogRecord[]> {
    const page: LogRecord[] = [];
    let bytes = 0;
    // Payloads travel whether they are wanted or not, so a page of headers may take several calls.
    for (let more = true; more && page.length < limit && bytes < PAGE_BYTES;) {
      const events = await this.eventsFrom(stream, from + page.length, limit - page.length);
      more = events.reduce((sum, event) => sum + sizeOf(event), 0) >= PAGE_BYTES;
      for (const event of events) {
        const record = await this.recordOf(event, options);
        page.push(record);
        bytes += record.header.length + record.payload.length;
      }
    }
    return page;
  }

  async readAt(stream: StreamName, seqs: readonly number[], options: ReadOptions): Promise<LogRecord[]> {
    const runs: { from: number; length: number }[] = [];
    for (const seq of seqs) {
      const run = runs.at(-1);
      if (run && run.from + run.length === seq) run.length++;
      else runs.push({ from: seq, length: 1 });
    }
    const records: LogRecord[] = [];
    for (let at = 0; at < runs.length; at += PARALLEL_READS) {
      const reads = runs.slice(at, at + PARALLEL_READS).map(async ({ from, length }) => {
        const found: LogRecord[] = [];
        for await (const page of pagesOf(this, stream, from, from + length - 1, options)) found.push(...page);
        return found;
      });
      records.push(...(await Promise.all(reads)).flat());
    }
    return records;
  }

  async head(stream: StreamName): Promise<Head> {
    const [last] = await this.client.read(this.nameOf(stream), {
      direction: 'backwards',
      fromRevision: 'end',
      maxCount: 1,
    });
    return last ? { seq: seqOf(last), hash: metadataOf(last).hash } : EMPTY;
  }

  watch(stream: StreamName, onChange: () => void): () => void {
    return this.client.subscribe(this.nameOf(stream), onChange);
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private nameOf(stream: string): string {
    return `${this.prefix}-${stream}`;
  }

  private eventsFrom(stream: StreamName, seq: number, maxCount: number): Promise<RecordedEvent[]> {
    let bytes = 0;
    return this.client.read(
      this.nameOf(stream),
      { fromRevision: BigInt(seq - 1), maxCount },
      (event) => (bytes += sizeOf(event)) >= PAGE_BYTES,
    );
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
    const end = bytes.indexOf('\n');
    if (end < 0) throw new ChainBroken(seqOf(event), 'its record, or its parts, cannot be read');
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
  if (typeof metadata?.hash !== 'string')
    throw new ChainBroken(seqOf(event), 'that event was not written by Metaledger');
  return metadata as Metadata;
}
