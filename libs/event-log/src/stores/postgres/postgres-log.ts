import { hash, randomUUID } from 'node:crypto';
import { DatabaseError, type PoolClient, type QueryResultRow } from 'pg';
import {
  encryptsUnverified,
  lastingCauseOf,
  type PostgresServer,
  PostgresSettingsError,
  readPostgresUrl,
  trustedServer,
  UNVERIFIED_TLS,
} from '@metaledger/databases';
import { PostgresPool } from '@metaledger/databases/postgres-pool';
import { AppendConflict, LogError, LogNeedsRepair, LogUnavailable, OutcomeUnknown, reasonOf } from '../../errors';
import {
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
import { progressOf, TIMEOUT_MS, timeoutFor, withDeadline } from '../deadline';
import { CHANNEL, PostgresListener } from './postgres-listener';
import { migrate } from './postgres-schema';

/**
 * One statement, so that no paused node can hold a transaction open. It inserts only behind a committed record with
 * the expected hash, and the primary key lets one writer win each place: the order has no gaps.
 * Its commit waits for the disk, even on a server whose commits do not.
 */
const APPEND = `
  with added as (
    insert into metaledger.records
    select $1, $2::bigint + place, id, hash, header, substring($9::bytea from start for length)
    from unnest($4::text[], $5::text[], $6::text[], $7::int[], $8::int[]) with ordinality as given(id, hash, header, start, length, place)
    where $2 = 0 or exists (select from metaledger.records where stream = $1 and seq = $2 and hash = $3)
    returning 1
  )
  select count(*)::int as added, pg_notify('${CHANNEL}', $10),
    case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end
  from added`;

/** The records that a condition picks, as far as they fit in a page. */
const page = (which: string): string => `
  select seq, id, hash, header, case when $2 then payload end as payload from (
    select *, sum(size) over (order by seq) - size as before from (
      select *, octet_length(header) + case when $2 then octet_length(payload) else 0 end as size
      from metaledger.records where stream = $1 and ${which}
    ) page
  ) sized where before < ${PAGE_BYTES} order by seq`;

const READ = page('seq >= $3 order by seq limit $4');
const READ_AT = page('seq = any($3::bigint[])');

const ERASED_AT_ONCE = 500;
const MAY_ERASE = `select has_column_privilege('metaledger.records', 'payload', 'update') as granted`;
const ERASE = `
  with changed as (
    update metaledger.records set payload = given.payload
    from unnest($2::bigint[], $3::text[], $4::bytea[]) as given(seq, was, payload)
    where stream = $1 and records.seq = given.seq and encode(sha256(records.payload), 'hex') = was
    returning 1
  )
  select count(*)::int as changed from changed`;

/** Even with no row to insert, this fails on a standby and without the privilege. */
const trialInsert = (bytes: number): string => `
  begin;
  insert into metaledger.records
  select 'trial', pg_backend_pid(), '', '', '', repeat(' ', ${bytes})::bytea where ${bytes} > 0;
  rollback`;

interface Row {
  seq: string;
  id: string;
  hash: string;
  header: string;
  payload: Buffer | null;
}

const recordOf = ({ seq, payload, ...row }: Row): LogRecord => ({
  ...row,
  seq: Number(seq),
  payload: payload ?? NO_PAYLOAD,
});

function unavailable(error: unknown): LogError {
  if (error instanceof LogError) return error;
  const cause = lastingCauseOf(error, 'sslrootcert in the URL');
  return cause === undefined
    ? new LogUnavailable(`The PostgreSQL log is unavailable: ${reasonOf(error)}.`)
    : new LogNeedsRepair(`The PostgreSQL log cannot be used: ${cause}.`);
}

const ANY_HOST =
  'the PostgreSQL URL names several hosts, and takes even a standby: set target_session_attrs=read-write to follow the primary';

function serverAt(url: string, warn: OpenOptions['warn']): PostgresServer {
  try {
    const keywords = readPostgresUrl(url);
    const server = trustedServer(keywords);
    if (encryptsUnverified(keywords, server)) warn?.(UNVERIFIED_TLS);
    if (server.hosts.length > 1 && server.target === 'any') warn?.(ANY_HOST);
    server.client.connectionTimeoutMillis ??= TIMEOUT_MS;
    return server;
  } catch (error) {
    throw error instanceof PostgresSettingsError ? new LogError(error.message) : error;
  }
}

export class PostgresLog implements EventLog {
  readonly kind = 'postgres';
  /** Marks this node's notices, so that it does not wake for its own. */
  private readonly node = randomUUID();
  private readonly pool: PostgresPool;
  /** A line that is slow to connect is slow to answer too. */
  private readonly timeoutMs: number;

  private constructor(private readonly server: PostgresServer) {
    const { connectionTimeoutMillis = 0, query_timeout = 0, statement_timeout } = server.client;
    this.timeoutMs = Math.max(TIMEOUT_MS, connectionTimeoutMillis, query_timeout, Number(statement_timeout ?? 0));
    this.pool = new PostgresPool(server, { max: 6 });
  }

  static async open(url: string, { warn }: OpenOptions): Promise<PostgresLog> {
    const log = new PostgresLog(serverAt(url, warn));
    try {
      await log.withClient(migrate, Math.max(30_000, log.timeoutMs));
      return log;
    } catch (error) {
      await log.close();
      throw error;
    }
  }

  async append(stream: StreamName, after: Head, records: readonly LogRecord[]): Promise<void> {
    const payloads = Buffer.concat(records.map(({ payload }) => payload));
    const column = <Value>(pick: (record: LogRecord) => Value): Value[] => records.map(pick);
    let end = 1;
    const starts = column(({ payload }) => (end += payload.length) - payload.length);
    const values = [
      ...[
        stream,
        after.seq,
        after.hash,
        column(({ id }) => id),
        column(({ hash }) => hash),
        column(({ header }) => header),
      ],
      ...[starts, column(({ payload }) => payload.length), payloads, `${stream} ${this.node}`],
    ];
    const { rows } = await this.withClient(
      (client) => client.query<{ added: number }>(APPEND, values),
      timeoutFor(payloads.length, this.timeoutMs),
      appendFailure,
    );
    if (rows[0]?.added !== records.length) throw new AppendConflict();
  }

  async read(stream: StreamName, from: number, limit: number, { payloads }: ReadOptions): Promise<LogRecord[]> {
    return (await this.select<Row>(READ, [stream, payloads, from, limit])).map(recordOf);
  }

  async readAt(stream: StreamName, seqs: readonly number[], { payloads }: ReadOptions): Promise<LogRecord[]> {
    return (await this.select<Row>(READ_AT, [stream, payloads, seqs])).map(recordOf);
  }

  async head(stream: StreamName): Promise<Head> {
    const [row] = await this.select<Row>(
      'select seq, hash from metaledger.records where stream = $1 order by seq desc limit 1',
      [stream],
    );
    return row ? { seq: Number(row.seq), hash: row.hash } : EMPTY;
  }

  async assertWritable(_stream: StreamName, bytes: number): Promise<void> {
    await this.withClient((client) => client.query(trialInsert(bytes)), this.timeoutMs);
  }

  /** False if the role may not update. Each update holds only if no other node has erased from that row meanwhile. */
  async erase(stream: StreamName, erasures: readonly Erasure[]): Promise<boolean> {
    const [right] = await this.select<{ granted: boolean }>(MAY_ERASE, []);
    if (!right?.granted) return false;
    const wanted = new Erasures(erasures);
    for (let seqs = wanted.seqs; seqs.length > 0;) {
      const records = await this.readAt(stream, seqs.slice(0, ERASED_AT_ONCE), { payloads: true });
      const edits = records.flatMap((record) => {
        const { seq, payload } = wanted.mask(record);
        return payload.equals(record.payload) ? [] : { seq, payload, was: hash('sha256', record.payload) };
      });
      const values = [stream, ...(['seq', 'was', 'payload'] as const).map((key) => edits.map((edit) => edit[key]))];
      const bytes = edits.reduce((sum, { payload }) => sum + payload.length, 0);
      const { rows } = await this.withClient(
        (client) => client.query<{ changed: number }>(ERASE, values),
        timeoutFor(bytes, this.timeoutMs),
      );
      const done = records.at(-1)?.seq ?? Infinity;
      if (rows[0]?.changed === edits.length) seqs = seqs.filter((seq) => seq > done);
      else if (!(await this.hasChanged(stream, records))) return false;
    }
    return true;
  }

  watch(stream: StreamName, onChange: () => void): () => void {
    const listener = new PostgresListener(this.server, {
      isNews: (notice) => notice.startsWith(`${stream} `) && !notice.endsWith(this.node),
      head: () => this.head(stream),
      onChange,
    });
    return () => listener.stop();
  }

  async close(): Promise<void> {
    await withDeadline(this.pool.end(), TIMEOUT_MS).catch(() => undefined);
  }

  /** If not, a rule or a trigger has swallowed the update. */
  private async hasChanged(stream: StreamName, records: readonly LogRecord[]): Promise<boolean> {
    const seqs = records.map(({ seq }) => seq);
    const now = await this.readAt(stream, seqs, { payloads: true });
    return now.some(({ payload }, at) => !records[at]?.payload.equals(payload));
  }

  private async select<Found extends QueryResultRow>(text: string, values: unknown[]): Promise<Found[]> {
    return (await this.withClient((client) => client.query<Found>(text, values), this.timeoutMs)).rows;
  }

  /** A failure before `work` starts has written nothing. `explain` says what a later one means. */
  private async withClient<Result>(
    work: (client: PoolClient) => Promise<Result>,
    ms: number,
    explain: (error: unknown) => LogError = unavailable,
  ): Promise<Result> {
    const client = await this.pool.connect().catch((error: unknown) => {
      throw unavailable(error);
    });
    const { stream } = client.connection;
    try {
      const result = await withDeadline(
        work(client),
        ms,
        progressOf(() => ('bytesRead' in stream ? Number(stream.bytesRead) : 0)),
      );
      client.release();
      return result;
    } catch (error) {
      const failure = explain(error);
      client.release(!(failure instanceof AppendConflict));
      throw failure;
    }
  }
}

function appendFailure(error: unknown): LogError {
  const code = error instanceof DatabaseError ? (error.code ?? '') : undefined;
  if (code === '23505') return new AppendConflict();
  // A lost connection, a shutdown or a crash may come after the commit. Any other error means that it rolled back.
  return code === undefined || /^(08|57P|58|XX)/.test(code) ? new OutcomeUnknown(reasonOf(error)) : unavailable(error);
}
