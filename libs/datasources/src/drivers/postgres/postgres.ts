import { Mutex, Semaphore } from 'async-mutex';
import { type CompiledQuery, sql } from 'kysely';
import type { CustomTypesConfig, PoolClient, PoolConfig } from 'pg';
import { DataError, type PostgresServer } from '@metaledger/databases';
import { PostgresPool } from '@metaledger/databases/postgres-pool';
import { Refusal } from '@metaledger/model';
import type { Cells, Connection, Db, Locks, Work } from '../connection';
import { withinTime } from '../time-limit';
import { compileForPostgres, postgresDialect } from './postgres-dialect';
import { LostRace, translatePostgres } from './postgres-failures';

export interface Session {
  schema: string;
  /** How long this node waits for a piece of work, and how long the server may spend on one statement. */
  timeoutMs: number;
  statementTimeoutMs: number;
}

/** Every value stays the text that the server sent, whatever parsers a host has given the driver. */
const AS_TEXT = { getTypeParser: () => (text: string) => text } as unknown as CustomTypesConfig;
const TRIES = 5;

export const openPostgres = (server: PostgresServer, limits: PoolConfig, session: Session): Connection => {
  const pool = new PostgresPool(server, limits);
  return new PostgresConnection(pool, session, limits.max, () => pool.end());
};

export class PostgresConnection implements Connection {
  readonly dialect = postgresDialect;
  readonly schema: string;
  /** The pool's own queue gives up after its connection timeout, though the server is well. */
  private readonly places: Semaphore;
  /** Those who wait for a lock do so here, where they hold no connection. */
  private readonly turns = new Map<string, Mutex>();

  constructor(
    private readonly pool: Pick<PostgresPool, 'connect'>,
    private readonly session: Session,
    size = (pool as { options?: PoolConfig }).options?.max ?? 10,
    readonly close = (): Promise<void> => Promise.resolve(),
  ) {
    this.schema = session.schema;
    this.places = new Semaphore(size);
  }

  run<Result>(work: Work<Result>, limitMs?: number): Promise<Result> {
    return this.transaction(undefined, work, limitMs);
  }

  briefTransaction<Result>(work: Work<Result>): Promise<Result> {
    return this.transaction(undefined, work);
  }

  lookUp(query: CompiledQuery): Promise<Cells[]> {
    return this.borrow((client) => dbOver(client).rows(query));
  }

  async transaction<Result>(named: Locks, work: Work<Result>, limitMs = Infinity): Promise<Result> {
    // Everyone takes locks in one order, so nobody waits in a circle.
    const locks = [...new Set([named ?? []].flat())].sort();
    for (let tries = 1; ; tries++) {
      try {
        return await this.borrow((client) => this.inTransaction(client, locks, work, limitMs), locks, limitMs);
      } catch (error) {
        if (!(error instanceof LostRace) || tries === TRIES) throw error;
      }
    }
  }

  /** Even a read is a transaction: behind a pooler, that is the only place for a setting. */
  private async inTransaction<Result>(
    client: PoolClient,
    locks: readonly string[],
    work: Work<Result>,
    limitMs: number,
  ): Promise<Result> {
    const db = dbOver(client);
    // For PostgreSQL, no time at all means no limit.
    const timeoutMs = Math.min(this.session.statementTimeoutMs || Infinity, limitMs);
    const settings = `statement_timeout = ${Number.isFinite(timeoutMs) ? timeoutMs : 0}; set local timezone = 'UTC'; set local extra_float_digits = 3; set local jit = off`;
    await send(client.query(`begin isolation level read committed; set local ${settings}`));
    try {
      for (const lock of locks)
        await db.rows(sql`select pg_advisory_xact_lock(hashtextextended(${`metaledger ${this.schema} ${lock}`}, 0))`);
      const result = await work(db);
      await send(client.query('commit'));
      return result;
    } catch (error) {
      await send(client.query('rollback'));
      throw error;
    }
  }

  private async borrow<Result>(
    work: (client: PoolClient) => Promise<Result>,
    locks: readonly string[] = [],
    limitMs = Infinity,
  ): Promise<Result> {
    let client: PoolClient | undefined;
    const giveBack = (isBroken: boolean): void => {
      client?.release(isBroken);
      client = undefined;
    };
    const use = async (late: AbortSignal): Promise<Result> => {
      late.throwIfAborted();
      const borrowed = (client = await send(this.pool.connect()));
      try {
        late.throwIfAborted();
        const result = await work(borrowed);
        giveBack(false);
        return result;
      } catch (error) {
        giveBack(error instanceof DataError ? error.code === 'DATASOURCE_UNAVAILABLE' : !(error instanceof Refusal));
        throw error;
      }
    };
    try {
      return await withinTime(Math.min(this.session.timeoutMs, limitMs), 'PostgreSQL', (late) =>
        this.inTurn(locks, () => this.places.runExclusive(() => use(late))),
      );
    } finally {
      // A connection that timed out is still busy, so it is destroyed rather than reused.
      giveBack(true);
    }
  }

  private async inTurn<Result>([lock, ...others]: readonly string[], work: () => Promise<Result>): Promise<Result> {
    if (lock === undefined) return work();
    const turn = this.turns.get(lock) ?? new Mutex();
    this.turns.set(lock, turn);
    try {
      return await turn.runExclusive(() => this.inTurn(others, work));
    } finally {
      if (!turn.isLocked()) this.turns.delete(lock);
    }
  }
}

const send = <Result>(request: Promise<Result>): Promise<Result> =>
  request.catch((error: unknown) => {
    throw translatePostgres(error);
  });

const dbOver = (client: PoolClient): Db => ({
  async rows(query) {
    const { sql: text, parameters } = compileForPostgres(query);
    return (await send(client.query<Cells>({ text, values: [...parameters], rowMode: 'array', types: AS_TEXT }))).rows;
  },
});
