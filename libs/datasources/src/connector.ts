import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { type DatasourceBody, driverIdOf, HOST_DRIVER, isManaged, quote } from '@metaledger/catalog';
import { assertCreatable, assertHostAllowed, confinedFile, type Confinement } from './confinement';
import type { Connection } from './drivers/connection';
import { poolLimitsOf, serverOf, sessionOf } from './drivers/postgres-config';
import { unavailable } from './errors';
import type { Secrets } from './secrets/secrets';

/** What it takes to connect. Unlike the served definition, the body of a code datasource still has its credentials. */
export interface Target {
  body: DatasourceBody;
  /** Stored datasources are confined. Code is trusted. */
  stored: boolean;
  secret?: string;
  /** A `pg` pool or a `better-sqlite3` database that the host opened, and will close. */
  handle?: { pool: object } | { database: object };
}

export const isInMemory = ({ driver, config }: DatasourceBody): boolean =>
  driverIdOf(driver) === 'memory' ||
  (driverIdOf(driver) === 'sqlite' && (config.filename ?? ':memory:') === ':memory:');

/** Opens connections. A driver is loaded when it is first needed. */
export class Connector {
  constructor(
    private readonly confinement: Confinement,
    private readonly secrets: Secrets,
  ) {}

  /** A trial creates nothing. */
  async open(target: Target, trial = false): Promise<Connection> {
    const { body, stored, handle } = target;
    const driver = driverIdOf(body.driver);
    if (driver === 'sqlite' || driver === 'memory') return this.openSqlite(target, trial);
    if (driver !== 'postgres') {
      throw unavailable(
        body.driver === HOST_DRIVER
          ? 'The host registered its name, but no way to connect.'
          : `This service cannot connect with the driver ${quote(body.driver)}.`,
      );
    }
    const { connectPostgres, openPostgres } = await import('./drivers/postgres.js');
    const session = sessionOf(body);
    if (handle && 'pool' in handle)
      return connectPostgres(handle.pool as Parameters<typeof connectPostgres>[0], session);
    const reference = body.external?.credentialsRef;
    const secret = target.secret ?? (reference && (await this.secrets.resolve(reference, body.name)));
    const server = serverOf(body, stored, secret);
    if (stored) assertHostAllowed(this.confinement, server.client.host, server.client.port);
    const limits = poolLimitsOf(body, server);
    return openPostgres(server, limits, trial ? { ...session, timeoutMs: limits.connectionTimeoutMillis } : session);
  }

  private async openSqlite({ body, stored, handle }: Target, trial: boolean): Promise<Connection> {
    const { connectSqlite, openSqlite } = await import('./drivers/sqlite.js');
    if (handle && 'database' in handle)
      return connectSqlite(handle.database as Parameters<typeof connectSqlite>[0], false);
    if (isInMemory(body)) return openSqlite(':memory:', 'write');
    const file = confinedFile(this.confinement, String(body.config.filename), stored);
    if (existsSync(file))
      return openSqlite(
        file,
        trial ? 'write' : isManaged(body) ? 'create' : body.external?.allowWrites ? 'write' : 'read',
      );
    if (!isManaged(body)) throw unavailable('Its SQLite file does not exist.');
    assertCreatable(file);
    if (trial) return openSqlite(':memory:', 'write');
    mkdirSync(dirname(file), { recursive: true });
    return openSqlite(file, 'create');
  }
}
