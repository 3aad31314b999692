/** The streams of a log. Three more are notes about one store: how far a restore and its erasures have come, and where its records are. */
export const STREAMS = ['catalog', 'secrets', 'tokens', 'refusals'] as const;
export type StreamName = (typeof STREAMS)[number] | 'restore' | 'erasures' | 'placement' | 'databases' | 'applies';

/** A place in a stream: the last record's position, from 1, and its hash. */
export interface Head {
  readonly seq: number;
  readonly hash: string;
}

export const EMPTY: Head = { seq: 0, hash: `sha256:${'0'.repeat(64)}` };

/** A store keeps these bytes as they are. Only an erasure changes a payload. */
export interface LogRecord extends Head {
  readonly id: string;
  readonly header: string;
  /** Empty when a read did not ask for payloads. */
  readonly payload: Buffer;
  /** Set when the header has just been checked against the hash, on another thread. */
  readonly hashChecked?: true;
}

/** A body that an erasure removes, and the records of the same stream that hold it. */
export interface ErasedBody {
  readonly hash: string;
  readonly seqs: readonly number[];
}

/** What one record erases. */
export interface Erasure {
  readonly seq: number;
  readonly bodies: readonly ErasedBody[];
}

export const NO_PAYLOAD: Buffer = Buffer.alloc(0);

/** A page ends once it holds this much, so that a read of large records stays bounded. */
export const PAGE_BYTES = 4 * 1024 * 1024;

export interface ReadOptions {
  readonly payloads: boolean;
}

export interface OpenOptions {
  /** Refuse a SQLite file that is not there, rather than create it. */
  mustExist?: boolean;
  /** Is told of a setting that works, but perhaps not as it was meant. */
  warn?: (message: string) => void;
}

/** The injection token of the node's `EventLog`. */
export const EVENT_LOG = Symbol('EventLog');

/** What a store must do. Any method may throw `LogUnavailable`. */
export interface EventLog {
  readonly kind: 'sqlite' | 'postgres' | 'eventstoredb';
  /**
   * Appends all of the records durably, or none, and only if the stream ends at `after`.
   * Throws `AppendConflict` if it does not, and `OutcomeUnknown` if the records may have landed.
   * Repeating an append that did land writes nothing: it succeeds or conflicts.
   */
  append(stream: StreamName, after: Head, records: readonly LogRecord[]): Promise<void>;
  /** Up to `limit` consecutive records from `from` on. A page ends early only once it holds `PAGE_BYTES`. */
  read(stream: StreamName, from: number, limit: number, options: ReadOptions): Promise<LogRecord[]>;
  /** The records at ascending positions. It too may end early, once it holds `PAGE_BYTES`. */
  readAt(stream: StreamName, seqs: readonly number[], options: ReadOptions): Promise<LogRecord[]>;
  /** A quicker way through the headers of a long stream, from its start. It may stop anywhere. */
  scan?(stream: StreamName): AsyncIterable<LogRecord[]>;
  head(stream: StreamName): Promise<Head>;
  /** Fails as an append of that many bytes would, and leaves the stream as it is. With 0 bytes it is a cheap check. */
  assertWritable(stream: StreamName, bytes: number): Promise<void>;
  /** Why an append would fail, if a read has shown that. `assertWritable` looks again. */
  knownFault?(stream: StreamName): Error | undefined;
  /** Puts tombstones in place of the bodies that these erasures name. False if the store keeps the bytes. It can be repeated. */
  erase(stream: StreamName, erasures: readonly Erasure[]): Promise<boolean>;
  /** Calls back when the stream may have grown. It is a hint: calls may be spurious or lost. Returns a way to stop. */
  watch(stream: StreamName, onChange: () => void): () => void;
  close(): Promise<void>;
}

/** Reads a stream page by page, up to and including `to`. The next page is on its way while the caller works on one. */
export async function* pagesOf(
  log: EventLog,
  stream: StreamName,
  from: number,
  to: number,
  options: ReadOptions,
): AsyncGenerator<LogRecord[]> {
  const readFrom = async (seq: number): Promise<LogRecord[]> =>
    seq > to ? [] : log.read(stream, seq, Math.min(1000, to - seq + 1), options);
  for (let coming = readFrom(from); ;) {
    const page = await coming;
    const last = page.at(-1);
    if (!last) return;
    coming = readFrom(last.seq + 1);
    // The caller may stop before it asks for that page.
    coming.catch(() => undefined);
    yield page;
  }
}

export const bytesOf = ({ header, payload }: LogRecord): number => header.length + payload.length;

export async function* recordsOf(log: EventLog, stream: StreamName, to?: number): AsyncGenerator<LogRecord> {
  const last = to ?? (await log.head(stream)).seq;
  for await (const page of pagesOf(log, stream, 1, last, { payloads: true })) yield* page;
}
