import { once } from 'node:events';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type Database from 'better-sqlite3';
import { codeOf, loadSqlite, retryWhileBusy, SqliteMissing } from '@metaledger/databases';
import { ERASE_WORKER_FILE } from '@metaledger/platform/files/package-files';
import {
  AppendConflict,
  LogError,
  LogNeedsRepair,
  LogUnavailable,
  LogUnusable,
  OutcomeUnknown,
  reasonOf,
} from '../../errors';
import {
  bytesOf,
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
import { ERASURE } from '../../format/erasures';
import { eraseFromFile } from './sqlite-erase';
import { migrate } from './sqlite-file';
import { SqliteHeads } from './sqlite-heads';
import { PART_BYTES, type RowId, SqlitePayloads } from './sqlite-payloads';
import { scanInWorker } from './sqlite-scan';
import { watchFile } from './sqlite-watch';

const BUSY_MS = 4000;
const WORTH_A_THREAD = 20_000;

// Fetching a page at once is far quicker than row by row. Long headers are left out, so that it stays small.
const ROWS_FROM = `
  select seq, id, hash, iif(octet_length(header) < 16384, header, null), payload_id
  from records where stream = ? and seq >= ? order by seq limit ?`;

type Row = [seq: number, id: string, hash: string, header: string | null, payloadId: RowId];

type AppendAll = (
  stream: StreamName,
  after: Head,
  records: readonly LogRecord[],
  staged: ReadonlyMap<LogRecord, RowId>,
) => void;

export class SqliteLog implements EventLog {
  readonly kind = 'sqlite';
  private readonly inode: number | undefined;
  private readonly heads: SqliteHeads;
  private readonly rowsFrom: Database.Statement<[string, number, number], Row>;
  private readonly headerAt: Database.Statement<[string, number], string>;
  private readonly payloads: SqlitePayloads;
  private readonly appendAll: Database.Transaction<AppendAll>;

  private constructor(private readonly db: Database.Database) {
    this.inode = this.currentInode();
    this.heads = new SqliteHeads(db);
    this.rowsFrom = db.prepare<[string, number, number], Row>(ROWS_FROM).raw();
    this.headerAt = db
      .prepare<[string, number], string>('select header from records where stream = ? and seq = ?')
      .pluck();
    this.payloads = new SqlitePayloads(db);
    const insertRecord = db.prepare('insert into records values (?, ?, ?, ?, ?, ?)');
    this.appendAll = db.transaction<AppendAll>((stream, after, records, staged) => {
      const head = this.heads.of(stream);
      if (head.seq !== after.seq || head.hash !== after.hash) throw new AppendConflict();
      for (const record of records) {
        insertRecord.run(
          stream,
          record.seq,
          record.id,
          record.hash,
          record.header,
          staged.get(record) ??
            this.payloads.add(record.payload) ??
            (record.header.includes(ERASURE) ? this.payloads.mark() : null),
        );
      }
    });
  }

  static async open(file: string, { mustExist = false }: OpenOptions): Promise<SqliteLog> {
    if (mustExist && !existsSync(file)) throw new LogError(`There is no log at ${file}.`);
    let db: Database.Database | undefined;
    try {
      const Sqlite = await loadSqlite();
      mkdirSync(dirname(file), { recursive: true });
      const opened = (db = new Sqlite(file, { timeout: 0 }));
      return await retryWhileBusy(() => {
        migrate(opened, file);
        return new SqliteLog(opened);
      }, BUSY_MS);
    } catch (error) {
      db?.close();
      if (error instanceof SqliteMissing) throw new LogError(error.message);
      throw error instanceof LogError
        ? error
        : new LogUnavailable(`Cannot open the log at ${file}: ${reasonOf(error)}.`);
    }
  }

  /** A large payload goes first, a part at a time, so that reads go on between the parts. They are inert until a record names them. */
  async append(stream: StreamName, after: Head, records: readonly LogRecord[]): Promise<void> {
    const staged = new Map<LogRecord, RowId>();
    const parts: RowId[] = [];
    try {
      for (const record of records) {
        const { payload } = record;
        for (let at = 0; payload.length > PART_BYTES && at < payload.length; at += PART_BYTES) {
          const id = await this.use(() => this.payloads.add(payload.subarray(at, at + PART_BYTES), staged.get(record)));
          staged.set(record, id);
          parts.push(id);
          await nextTurn();
        }
      }
      await this.use(() => {
        this.appendAll.immediate(stream, after, records, staged);
        this.heads.advance(stream, records.at(-1) ?? after);
      });
    } catch (error) {
      // Parts that stay behind cost only space.
      if (!(error instanceof OutcomeUnknown))
        for (const id of parts) await this.use(() => this.payloads.discard(id)).catch(() => undefined);
      throw error;
    }
  }

  read(stream: StreamName, from: number, limit: number, { payloads }: ReadOptions): Promise<LogRecord[]> {
    return this.use(() =>
      from > this.heads.of(stream).seq ? [] : this.pageOf(stream, this.rowsFrom.all(stream, from, limit), payloads),
    );
  }

  readAt(stream: StreamName, seqs: readonly number[], { payloads }: ReadOptions): Promise<LogRecord[]> {
    return this.use(() => {
      const rows = seqs.flatMap((seq) => this.rowsFrom.all(stream, seq, 1).filter(([found]) => found === seq));
      return this.pageOf(stream, rows, payloads);
    });
  }

  async *scan(stream: StreamName): AsyncGenerator<LogRecord[]> {
    if ((await this.head(stream)).seq >= WORTH_A_THREAD && !this.db.memory) yield* scanInWorker(this.db.name, stream);
  }

  head(stream: StreamName): Promise<Head> {
    return this.use(() => this.heads.of(stream));
  }

  /** Only a commit reaches the disk. It writes a part that no record names, and removes it again. */
  async assertWritable(_stream: StreamName, bytes: number): Promise<void> {
    if (bytes === 0) return;
    const id = await this.use(() => this.payloads.add(Buffer.alloc(bytes)));
    await this.use(() => this.payloads.discard(id));
  }

  erase(stream: StreamName, erasures: readonly Erasure[]): Promise<boolean> {
    const { db } = this;
    return this.use(async () => {
      if (db.memory) return eraseFromFile(db, stream, erasures);
      const worker = new Worker(ERASE_WORKER_FILE, { workerData: { file: db.name, stream, erasures }, execArgv: [] });
      const [[isGone]] = await Promise.all([once(worker, 'message') as Promise<[boolean]>, once(worker, 'exit')]);
      return isGone;
    });
  }

  watch(_stream: StreamName, onChange: () => void): () => void {
    return watchFile(this.db, onChange);
  }

  close(): Promise<void> {
    this.db.close();
    return Promise.resolve();
  }

  private async pageOf(stream: StreamName, rows: readonly Row[], withPayloads: boolean): Promise<LogRecord[]> {
    const page: LogRecord[] = [];
    let bytes = 0;
    for (const [seq, id, hash, short, payloadId] of rows) {
      const header = short ?? this.headerAt.get(stream, seq) ?? '';
      const record = {
        seq,
        id,
        hash,
        header,
        payload: withPayloads ? await this.payloads.read(payloadId) : NO_PAYLOAD,
      };
      page.push(record);
      if ((bytes += bytesOf(record)) >= PAGE_BYTES) break;
    }
    return page;
  }

  private currentInode(): number | undefined {
    return this.db.memory ? undefined : statSync(this.db.name, { throwIfNoEntry: false })?.ino;
  }

  private async use<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      // SQLite would go on writing to a file that has lost its name, and the next boot would not find those commits.
      if (this.currentInode() !== this.inode)
        throw new LogUnusable('The log file was replaced or removed under this node. Restart the node.');
      return await retryWhileBusy(work, BUSY_MS);
    } catch (error) {
      if (error instanceof LogError) throw error;
      const code = codeOf(error);
      const isLasting = /^SQLITE_(FULL|READONLY|IOERR_WRITE)/.test(code);
      const Failure = code === 'SQLITE_IOERR_FSYNC' ? OutcomeUnknown : isLasting ? LogNeedsRepair : LogUnavailable;
      throw new Failure(`The SQLite log failed: ${reasonOf(error)}.`);
    }
  }
}
