import { findErasures, maskedRecords, recordsLessErased } from './erasure/masked-records';
import { ChainBroken, LogError, LogNeedsRepair, LogUnusable } from './errors';
import { bytesOf, EMPTY, type EventLog, type Head, type LogRecord, type StreamName, STREAMS } from './event-log';
import { chain, FORMAT_VERSION } from './format/entry';
import { Erasures } from './format/erasures';
import { fromLine, lineOf } from './format/lines';
import { settledAppend } from './settled-append';
import { Verifier } from './verify';

const openingOf = (version: number): string => `{"backup":"metaledger","v":${version}}`;
const OPENINGS = Array.from({ length: FORMAT_VERSION }, (_, at) => openingOf(at + 1));
const CLOSING = '{"backup":"complete"}';
const streamLine = (stream: StreamName): string => `{"stream":"${stream}"}`;
const BATCH = { records: 500, bytes: 512 * 1024 };

export const isBackup = (start: string): boolean => start.startsWith('{"backup":"metaledger"');

export type Heads = Partial<Record<StreamName, Head>>;

export interface BackupReport {
  heads: Heads;
  /** The streams of which only the start was written, each with the reason. */
  cutShort: Partial<Record<StreamName, string>>;
}

/** Takes the lines that stand before the streams, which hold the databases of records. */
export interface Enclosures {
  take(line: string): Promise<void>;
  /** Called after the last line. Nothing has been written to the store yet. */
  check(): Promise<void>;
  putInPlace(): Promise<void>;
}

/**
 * The lines of a backup, verified as they are read. It is safe beside a running server: the catalog is read first,
 * and a secret is appended before the commit that names it, so every secret that the backup needs is in it.
 * With `salvage`, a damaged stream is written as far as it is sound. `enclosed` comes first, so no record is newer than
 * the log that explains it.
 */
export async function* backupLines(
  log: EventLog,
  report: BackupReport,
  salvage: boolean,
  enclosed: AsyncIterable<string>,
): AsyncGenerator<string | Buffer> {
  yield `${openingOf(FORMAT_VERSION)}\n`;
  yield* enclosed;
  for (const stream of STREAMS) {
    const verifier = new Verifier();
    yield `${streamLine(stream)}\n`;
    const records = salvage ? soundPartOf(log, stream, report) : recordsLessErased(log, stream);
    for await (const record of records) yield* lineOf(verifier.check(record).record);
    report.heads[stream] = verifier.finish();
  }
  yield `${CLOSING}\n`;
}

const isDamage = (error: unknown): error is LogError => error instanceof ChainBroken || error instanceof LogNeedsRepair;

/** It ends before the damage, and before any body whose erasure lies beyond that. */
export async function* soundPartOf(log: EventLog, stream: StreamName, report: BackupReport): AsyncGenerator<LogRecord> {
  const [erasures, verifier] = [new Erasures(), new Verifier()];
  let sound = 0;
  try {
    const { seq } = await log.head(stream);
    await findErasures(log, stream, seq, erasures).catch((error: unknown) => {
      if (!isDamage(error)) throw error;
    });
    for await (const record of maskedRecords(log, stream, seq, erasures)) {
      verifier.check(record);
      if (verifier.isSettled) sound = record.seq;
    }
    verifier.finish();
  } catch (error) {
    if (!isDamage(error) || (stream === 'catalog' && sound === 0)) throw error;
    report.cutShort[stream] = error.message;
  }
  yield* maskedRecords(log, stream, sound, erasures);
}

async function* recordsOfBackup(
  lines: AsyncIterable<string>,
  enclosures?: Enclosures,
): AsyncGenerator<[StreamName, LogRecord]> {
  let state: 'new' | 'open' | 'closed' = 'new';
  let current: { stream: StreamName; verifier: Verifier } | undefined;
  const remaining = [...STREAMS];
  for await (const line of lines) {
    if (state === 'new' && !OPENINGS.includes(line))
      throw new LogError('The file is not a Metaledger backup of a format that this version reads.');
    if (state === 'closed') throw new LogError('The backup has text after its last line.');
    const [next] = remaining;
    if (line === (next ? streamLine(next) : CLOSING)) current?.verifier.finish();
    if (state === 'new') state = 'open';
    else if (line === CLOSING && !next) state = 'closed';
    else if (next && line === streamLine(next)) {
      current = { stream: next, verifier: new Verifier() };
      remaining.shift();
    } else if (current) {
      const { stream, verifier } = current;
      yield [stream, verifier.check(fromLine(line, verifier.head.seq + 1)).record];
    } else await enclosures?.take(line);
  }
  if (state !== 'closed') throw new LogError('The backup is empty or cut short: its last line is missing.');
}

/** `open` is called twice: the whole file is verified before anything is written. */
export async function restore(
  log: EventLog,
  open: () => AsyncIterable<string>,
  enclosures: Enclosures,
): Promise<Heads> {
  for (const stream of [...STREAMS, 'restore'] as const) {
    if ((await log.head(stream)).seq > 0)
      throw new LogError('A restore needs an empty store, and this one holds a log.');
  }
  const heads: Heads = {};
  for await (const [stream, { seq, hash }] of recordsOfBackup(open(), enclosures)) heads[stream] = { seq, hash };
  await enclosures.check();

  const started = await mark(log, EMPTY, 'RestoreStarted');
  const written: Heads = {};
  let batch: LogRecord[] = [];
  let bytes = 0;
  for await (const [stream, record] of recordsOfBackup(open())) {
    batch.push(record);
    bytes += bytesOf(record);
    if (batch.length < BATCH.records && bytes < BATCH.bytes && record.seq !== heads[stream]?.seq) continue;
    await settledAppend(log, stream, written[stream] ?? EMPTY, batch);
    written[stream] = { seq: record.seq, hash: record.hash };
    [batch, bytes] = [[], 0];
  }
  for (const stream of STREAMS) {
    if ((await log.head(stream)).hash !== (heads[stream] ?? EMPTY).hash)
      throw new LogError(`The store accepted the ${stream} stream, but does not give it back. Restore into another.`);
  }
  await enclosures.putInPlace();
  await mark(log, started, 'RestoreFinished');
  return written;
}

async function mark(log: EventLog, after: Head, event: string): Promise<Head> {
  const { record } = chain(after, new Date().toISOString(), { events: [{ event }] });
  await settledAppend(log, 'restore', after, [record]);
  return record;
}

export async function assertNotHalfRestored(log: EventLog): Promise<void> {
  if ((await log.head('restore')).seq === 1) {
    throw new LogUnusable(
      'A restore into this store has not finished. If it was interrupted, empty the store and restore again.',
    );
  }
}
