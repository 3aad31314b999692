import { DatabaseError, Pool, type PoolClient, type PoolConfig } from 'pg';
import { clientClassFor } from './postgres-client';
import { offersNoTls, SignInRefused } from './postgres-errors';
import type { PostgresHost, PostgresServer } from './postgres-server';

/** Whether trying with or without TLS could make a difference. */
const wasAnswered = (error: unknown): boolean =>
  !(error instanceof AggregateError || error instanceof SignInRefused) &&
  !/timeout|^(connect|getaddrinfo) /.test((error as Error).message);

/** The server itself said no. A failed handshake is no such answer, and must not lead to a password in the clear. */
const wasDeclined = (error: unknown): boolean => error instanceof DatabaseError || offersNoTls(error);

/** Connections to one host. Unlike the driver's own pool, it can try with and without TLS. */
export class HostPool {
  private readonly pools: Pool[];
  private readonly mayTryNext: (error: unknown) => boolean;

  constructor(server: PostgresServer, { host, port, transports }: PostgresHost, limits: PoolConfig) {
    this.mayTryNext = server.readsEnvironment ? wasAnswered : wasDeclined;
    this.pools = transports.map((ssl) =>
      new Pool({
        ...server.client,
        ...limits,
        host,
        port,
        ...(ssl ? { ssl: { ...ssl } } : { ssl, sslnegotiation: 'postgres' }),
        Client: clientClassFor(server),
      })
        // A lost connection is reported by the query that was using it. An idle one is dropped.
        .on('error', () => undefined)
        .on('connect', (connected) => connected.on('error', () => undefined)),
    );
  }

  get hasConnections(): boolean {
    return this.pools.some((pool) => pool.totalCount > 0);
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
