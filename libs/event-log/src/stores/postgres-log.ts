import { randomUUID } from 'node:crypto';

import { DatabaseError, Pool, type PoolClient, type PoolConfig, type QueryConfig, type QueryResultRow } from 'pg';
import { AppendConflict, LogError, LogUnavailable, OutcomeUnknown, reasonOf } from '../errors';
import {
  EMPTY,
  type EventLog,
  type Head,
  type LogRecord,
  NO_PAYLOAD,
  PAGE_BYTES,
  type ReadOptions,
  type StreamName,
} from '../event-log';
import { progressOf, TIMEOUT_MS, timeoutFor, withDeadline } from './deadline';
import { CHANNEL, listen } from './postgres-listener';
import { migrate } from './postgres-schema';

/**
 * One statement, so that no paused node can hold a transaction open. It inserts only behind a committed record with
 * the expected hash, and the primary key lets one writer win each place: the order has no gaps.
 */
const APPEND = `
  with added as (
    insert into metaledger.records
    select $1, $2::bigint + place, id, hash, header, substring($9::bytea from start for length)
    from unnest($4::text[], $5::text[], $6::text[], $7::int[], $8::int[]) with ordinality as given(id, hash, header, start, length, place)
    where $2 = 0 or exists (select from metaledger.records where stream = $1 and seq = $2 and hash = $3)
    returning 1
  )
  select count(*)::int as added, pg_notify('${CHANNEL}', $10) from added`;

const READ = `
  select seq, id, hash, header, case when $4 then payload end as payload from (
    select *, sum(size) over (order by seq) - size as before from (
      select *, octet_length(header) + case when $4 then octet_length(payload) else 0 end as size
      from metaledger.records where stream = $1 and seq >= $2 order by seq limit $3
    ) page
  ) sized where before < ${PAGE_BYTES} order by seq`;

const READ_AT = `
  select seq, id, hash, header, case when $3 then payload end as payload
  from metaledger.records where stream = $1 and seq = any($2::bigint[]) order by seq`;

const DURABLE = `select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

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

const unavailable = (error: unknown): LogError =>
  error instanceof LogError ? error : new LogUnavailable(`The PostgreSQL log is unavailable: ${reasonOf(error)}.`);

export class PostgresLog implements EventLog {
  readonly kind = 'postgres';
  /** Marks this node's notices, so that it does not wake for its own. */
  private readonly node = randomUUID();
  private readonly pool: Pool;
  private readonly configured = new WeakSet<PoolClient>();

  private constructor(private readonly config: PoolConfig) {
    // The pool drops an idle connection that fails, and the next query opens another.
    this.pool = new Pool({ ...config, max: 6 }).on('error', () => undefined);
  }

  static async open(url: string): Promise<PostgresLog> {
    const log = new PostgresLog({
      connectionString: url,
      connectionTimeoutMillis: TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      fallback_application_name: 'metaledger',
    });
    try {
      await log.withClient(migrate, 30_000, unavailable);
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
      (client) => client.query<{ added: number }>({ name: 'append', text: APPEND, values }),
      timeoutFor(payloads.length),
      appendFailure,
    );
    if (rows[0]?.added !== records.length) throw new AppendConflict();
  }

  async read(stream: StreamName, from: number, limit: number, { payloads }: ReadOptions): Promise<LogRecord[]> {
    return (await this.select<Row>({ name: 'read', text: READ, values: [stream, from, limit, payloads] })).map(
      recordOf,
    );
  }

  async readAt(stream: StreamName, seqs: readonly number[], { payloads }: ReadOptions): Promise<LogRecord[]> {
    return (await this.select<Row>({ text: READ_AT, values: [stream, seqs, payloads] })).map(recordOf);
  }

  async head(stream: StreamName): Promise<Head> {
    const [row] = await this.select<Row>({
      text: 'select seq, hash from metaledger.records where stream = $1 order by seq desc limit 1',
      values: [stream],
    });
    return row ? { seq: Number(row.seq), hash: row.hash } : EMPTY;
  }

  watch(stream: StreamName, onChange: () => void): () => void {
    return listen(this.config, (notice) => {
      if (notice === undefined || (notice.startsWith(`${stream} `) && !notice.endsWith(this.node))) onChange();
    });
  }

  async close(): Promise<void> {
    await withDeadline(this.pool.end(), TIMEOUT_MS).catch(() => undefined);
  }

  private async select<Found extends QueryResultRow>(query: QueryConfig): Promise<Found[]> {
    return (await this.withClient((client) => client.query<Found>(query), TIMEOUT_MS, unavailable)).rows;
  }

  /** A failure before `work` starts has written nothing. `explain` says what a later one means. */
  private async withClient<Result>(
    work: (client: PoolClient) => Promise<Result>,
    ms: number,
    explain: (error: unknown) => LogError,
  ): Promise<Result> {
    const client = await this.connect();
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

  private async connect(): Promise<PoolClient> {
    let client: PoolClient | undefined;
    try {
      client = await this.pool.connect();
      if (this.configured.has(client)) return client;
      // The query that is under way reports a lost connection.
      this.configured.add(client.on('error', () => undefined));
      await withDeadline(client.query(DURABLE), TIMEOUT_MS);
      return client;
    } catch (error) {
      client?.release(true);
      throw unavailable(error);
    }
  }
}

function appendFailure(error: unknown): LogError {
  const code = error instanceof DatabaseError ? (error.code ?? '') : undefined;
  if (code === '23505') return new AppendConflict();
  // A lost connection, a shutdown or a crash may come after the commit. Any other error means that it rolled back.
  return code === undefined || /^(08|57P|58|XX)/.test(code) ? new OutcomeUnknown(reasonOf(error)) : unavailable(error);
}
