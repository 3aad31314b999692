import type { PoolConfig } from 'pg';
import {
  confinedServer,
  DataError,
  encryptsUnverified,
  type Keywords,
  keywordsOf,
  type PostgresServer,
  PostgresSettingsError,
  readPostgresUrl,
  trustedServer,
  unavailable,
  UNVERIFIED_TLS,
} from '@metaledger/databases';
import { type DatasourceBody, type DriverConfig, driverIdOf, isReservedSchema } from '@metaledger/model';
import type { Session } from './postgres';

/** `password` is not a documented key, but code may hold a credential. */
type Config = DriverConfig<'postgres'> & { password?: string };

export function sessionOf({ config, external }: DatasourceBody): Session {
  const timeoutMs = external?.queryTimeoutMs ?? 30_000;
  const { schema = 'public', statementTimeout = timeoutMs } = config as Config;
  if (isReservedSchema(schema))
    throw unavailable(`The schema "${schema}" belongs to the service or to the database itself.`);
  return { schema, timeoutMs, statementTimeoutMs: statementTimeout };
}

/** A URL in code is the operator's own. Anything else reads none of this process's files and variables. */
export function serverOf(body: DatasourceBody, stored: boolean, secret?: string): PostgresServer {
  const { enabled, ...tls } = body.ssl ?? {};
  try {
    const keywords = { ...keywordsFor(body), ...keywordsOf({ password: secret }) };
    return stored || !body.config.url
      ? confinedServer(keywords, tls)
      : trustedServer(keywords, tls, { user: 'postgres' });
  } catch (error) {
    throw error instanceof PostgresSettingsError ? unavailable(error.message) : error;
  }
}

export const poolLimitsOf = (
  { pool }: DatasourceBody,
  { client }: PostgresServer,
): PoolConfig & { connectionTimeoutMillis: number } => ({
  min: pool?.min ?? 0,
  max: pool?.max ?? 10,
  idleTimeoutMillis: pool?.idleTimeoutMillis ?? 30_000,
  // To libpq, 0 means no limit. A request cannot wait for ever.
  connectionTimeoutMillis: Math.max(
    1,
    pool?.connectionTimeoutMillis ?? ((client.connectionTimeoutMillis ?? 3000) || 30_000),
  ),
});

/** What a boot must say of a datasource in code: that its settings are refused, or less safe than they look. */
export function warningAbout(body: DatasourceBody): string | undefined {
  if (driverIdOf(body.driver) !== 'postgres') return undefined;
  try {
    const server = serverOf(body, false);
    return encryptsUnverified(keywordsFor(body), server) ? UNVERIFIED_TLS : undefined;
  } catch (error) {
    return error instanceof DataError ? error.message : undefined;
  }
}

function keywordsFor(body: DatasourceBody): Keywords {
  const { url, host, port, database, username, password, applicationName, ssl } = body.config as Config;
  const keywords: Keywords = {
    ...keywordsOf({ host, port, dbname: database, user: username, password }),
    ...(url && readPostgresUrl(url)),
    ...keywordsOf({ application_name: applicationName }),
  };
  const isEnabled = body.ssl?.enabled ?? ssl;
  if (isEnabled === undefined || (isEnabled && /verify/.test(keywords.sslmode ?? ''))) return keywords;
  return { ...keywords, sslmode: isEnabled ? 'verify-full' : 'disable' };
}
