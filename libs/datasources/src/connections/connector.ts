import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { unavailable } from '@metaledger/databases';
import type { ConnectionTarget } from '@metaledger/definitions';
import { quote } from '@metaledger/json';
import { type DatasourceBody, driverIdOf, HOST_DRIVER, isManaged } from '@metaledger/model';
import { OPTIONS, RecordFiles, type ServiceOptions } from '@metaledger/platform';
import type { Connection } from '../drivers/connection';
import { poolLimitsOf, serverOf, sessionOf } from '../drivers/postgres/postgres-config';
import type { SqliteFile } from '../drivers/sqlite/sqlite-session';
import { assertCreatable, assertHostAllowed, confinedFile, type Confinement } from './confinement';
import { Secrets } from './datasource-secrets';

export const isInMemory = ({ driver, config }: DatasourceBody): boolean =>
  driverIdOf(driver) === 'memory' || (driverIdOf(driver) === 'sqlite' && config.filename === ':memory:');

/** Opens connections. A driver is loaded when it is first needed. */
@Injectable()
export class Connector {
  private readonly confinement: Confinement;

  constructor(
    @Inject(OPTIONS) { datasourceHosts }: ServiceOptions,
    files: RecordFiles,
    private readonly secrets: Secrets,
  ) {
    this.confinement = { files, hosts: datasourceHosts };
  }

  /** A trial creates nothing. */
  async open(target: ConnectionTarget, trial = false): Promise<Connection> {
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
    const { PostgresConnection, openPostgres } = await import('../drivers/postgres/postgres.js');
    const session = sessionOf(body);
    if (handle && 'pool' in handle)
      return new PostgresConnection(handle.pool as ConstructorParameters<typeof PostgresConnection>[0], session);
    const reference = body.external?.credentialsRef;
    const secret = target.secret ?? (reference && (await this.secrets.resolve(reference, body.name)));
    const server = serverOf(body, stored, secret);
    if (stored) for (const { host, port } of server.hosts) assertHostAllowed(this.confinement, host, port);
    const limits = poolLimitsOf(body, server);
    const trialMs = limits.connectionTimeoutMillis * server.hosts.length;
    return openPostgres(server, limits, trial ? { ...session, timeoutMs: trialMs } : session);
  }

  private async openSqlite({ body, stored, handle }: ConnectionTarget, trial: boolean): Promise<Connection> {
    const { connectSqlite, openSqlite } = await import('../drivers/sqlite/sqlite.js');
    const timeoutMs = body.external?.queryTimeoutMs ?? 30_000;
    if (handle && 'database' in handle)
      return connectSqlite(handle.database as Parameters<typeof connectSqlite>[0], timeoutMs);
    const open = (file: string, mode: SqliteFile['mode']): Promise<Connection> =>
      openSqlite({ file, mode }, timeoutMs, trial);
    if (isInMemory(body)) return open(':memory:', 'write');
    const file = confinedFile(this.confinement, String(body.config.filename), stored);
    if (existsSync(file))
      return open(file, trial ? 'write' : isManaged(body) ? 'create' : body.external?.allowWrites ? 'write' : 'read');
    if (!isManaged(body)) throw unavailable('Its SQLite file does not exist.');
    assertCreatable(file);
    if (trial) return open(':memory:', 'write');
    mkdirSync(dirname(file), { recursive: true });
    return open(file, 'create');
  }

  /** Whether opening it would make a new, empty database. */
  wouldCreate({ body, stored, handle }: ConnectionTarget): boolean {
    if (handle || isInMemory(body)) return !handle;
    const isFile = driverIdOf(body.driver) === 'sqlite' && isManaged(body);
    return isFile && !existsSync(confinedFile(this.confinement, String(body.config.filename), stored));
  }
}
