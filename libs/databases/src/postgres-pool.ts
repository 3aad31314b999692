import { Client, type ClientConfig, DatabaseError, Pool, type PoolClient, type PoolConfig } from 'pg';
import { offersNoTls } from './postgres-errors';
import type { PostgresServer } from './postgres-server';

/** The driver leaves the socket open when it gives up on signing in. */
class ClosingClient extends Client {
  constructor(config?: ClientConfig) {
    super(config);
    this.connection.on('error', () => this.connection.stream.destroy());
  }
}

/** The driver takes these two from PGOPTIONS and PGREPLICATION, and has no setting that prevents it. */
class ConfinedClient extends ClosingClient {
  declare private readonly connectionParameters: object;

  constructor(config?: ClientConfig) {
    super(config);
    Object.assign(this.connectionParameters, { options: undefined, replication: undefined });
  }
}

/** Whether trying with or without TLS could make a difference. */
const wasAnswered = (error: unknown): boolean =>
  !(error instanceof AggregateError) && !/timeout|^(connect|getaddrinfo) /.test((error as Error).message);

/** The server itself said no. A failed handshake is no such answer, and must not lead to a password in the clear. */
const wasDeclined = (error: unknown): boolean => error instanceof DatabaseError || offersNoTls(error);

/**
 * Connections to one server, for the log and for datasources. Unlike the driver's own pool, it can try with and
 * without TLS. Its users keep nothing in a session, since a pooler may give each transaction another one.
 */
export class PostgresPool {
  private readonly pools: Pool[];
  private readonly mayTryNext: (error: unknown) => boolean;

  constructor({ client, transports, readsEnvironment }: PostgresServer, limits: PoolConfig) {
    this.mayTryNext = readsEnvironment ? wasAnswered : wasDeclined;
    this.pools = transports.map((ssl) =>
      new Pool({
        ...client,
        ...limits,
        ssl: ssl && { ...ssl },
        Client: readsEnvironment ? ClosingClient : ConfinedClient,
      })
        // A lost connection is reported by the query that was using it. An idle one is dropped.
        .on('error', () => undefined)
        .on('connect', (connected) => connected.on('error', () => undefined)),
    );
  }

  async connect(): Promise<PoolClient> {
    const failures: unknown[] = [];
    // The way that works is kept for as long as it has connections.
    for (const pool of this.pools.toSorted((left, right) => Math.sign(right.totalCount) - Math.sign(left.totalCount))) {
      try {
        return await pool.connect();
      } catch (error) {
        failures.push(error);
        if (!this.mayTryNext(error)) break;
      }
    }
    throw failures.find((error) => !offersNoTls(error)) ?? failures[0];
  }

  async end(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.end()));
  }
}
