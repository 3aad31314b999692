import type { PoolClient, PoolConfig } from 'pg';
import { lastingCauseOf } from './postgres-errors';
import { HostPool } from './postgres-host-pool';
import { assertRole, type Role, WrongRole } from './postgres-role';
import type { PostgresServer } from './postgres-server';

/** A server can be promoted, or made read-only, under a connection that stays open. */
const ROLE_HOLDS_MS = 1000;

interface Candidate {
  host: HostPool;
  role: Role;
}

const isPoolBusy = (error: unknown): boolean => (error as Error).message === 'timeout exceeded when trying to connect';

/**
 * Connections to whichever host of a server suits its target, for the log and for datasources. It uses one host at a
 * time, since another may lag. Its users keep nothing in a session, since a pooler may give each transaction another.
 */
export class PostgresPool {
  private readonly hosts: HostPool[];
  private readonly candidates: Candidate[];
  private readonly timeoutMs: number;
  private readonly checkedAt = new WeakMap<PoolClient, number>();
  private current?: Candidate;

  constructor(server: PostgresServer, limits: PoolConfig) {
    const roles: Role[] = server.target === 'prefer-standby' ? ['standby', 'any'] : [server.target];
    this.hosts = server.hosts.map((host) => new HostPool(server, host, limits));
    this.candidates = roles.flatMap((role) => this.hosts.map((host) => ({ host, role })));
    this.timeoutMs = limits.connectionTimeoutMillis ?? server.client.connectionTimeoutMillis ?? 0;
  }

  async connect(): Promise<PoolClient> {
    const failures: unknown[] = [];
    for (const candidate of this.inOrder()) {
      try {
        const client = await this.connectTo(candidate);
        this.current = candidate;
        return client;
      } catch (error) {
        if (isPoolBusy(error)) throw error;
        failures.push(error);
      }
    }
    throw (
      failures.find((error) => lastingCauseOf(error, '') !== undefined) ??
      failures.find((error) => error instanceof WrongRole) ??
      failures[0]
    );
  }

  /** For a connection that is held for long. It fails once the host is silent, or has changed its role. */
  assertSuits(client: PoolClient): Promise<void> {
    return assertRole(client, this.current?.role ?? 'any', this.timeoutMs);
  }

  async end(): Promise<void> {
    await Promise.all(this.hosts.map((host) => host.end()));
  }

  /** A host that has the role is kept. One that merely answered is kept for as long as it has connections. */
  private inOrder(): Candidate[] {
    const { current, candidates } = this;
    if (!current || (current.role === 'any' && !current.host.hasConnections)) return candidates;
    return [current, ...candidates.filter((candidate) => candidate !== current)];
  }

  private async connectTo({ host, role }: Candidate): Promise<PoolClient> {
    const client = await host.connect();
    if (role === 'any' || performance.now() - (this.checkedAt.get(client) ?? -Infinity) < ROLE_HOLDS_MS) return client;
    try {
      await assertRole(client, role, this.timeoutMs);
    } catch (error) {
      client.release(true);
      throw error;
    }
    this.checkedAt.set(client, performance.now());
    return client;
  }
}
