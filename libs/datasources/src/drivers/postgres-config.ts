import { type DatasourceBody, type DriverConfig, isReservedSchema } from '@metaledger/catalog';
import type { PoolConfig } from 'pg';
import { unavailable } from '../errors';

export const timeoutOf = (body: DatasourceBody): number => body.external?.queryTimeoutMs ?? 30_000;

/** `password` is not a documented key, but code may hold a credential. */
type Config = DriverConfig<'postgres'> & { password?: string };

export function schemaOf(config: Config): string {
  const schema = config.schema ?? 'public';
  if (isReservedSchema(schema))
    throw unavailable(`The schema "${schema}" belongs to the service or to the database itself.`);
  return schema;
}

/**
 * The URL is taken apart here, and not by the driver, whose parser would read files that a query names, and let it
 * override the host. Each setting is given, so that none falls back to this process's own PG* variables or .pgpass.
 */
export function poolConfigOf(
  body: DatasourceBody,
  secret: string | undefined,
): PoolConfig & { host: string; port: number } {
  const config = body.config as Config;
  const url = config.url ? partsOf(config.url) : undefined;
  const first = (...values: (string | null | undefined)[]): string | undefined =>
    values.find((value): value is string => Boolean(value));
  const user = first(url?.user, config.username) ?? 'postgres';
  const sslmode = url?.query.get('sslmode') ?? (url?.query.get('ssl') === 'true' ? 'require' : undefined);
  const useSsl =
    body.ssl?.enabled ?? config.ssl ?? (sslmode !== undefined && !['disable', 'allow', 'prefer'].includes(sslmode));
  const { rejectUnauthorized = sslmode !== 'no-verify', ca, cert, key } = body.ssl ?? {};
  return {
    host: first(url?.query.get('host'), url?.host, config.host) ?? 'localhost',
    port: Number(first(url?.query.get('port'), url?.port) ?? config.port ?? 5432),
    database: first(url?.database, config.database) ?? user,
    user,
    password: () => secret ?? first(url?.password, url?.query.get('password'), config.password) ?? '',
    ssl: useSsl && { rejectUnauthorized, ca, cert, key },
    application_name: first(config.applicationName, url?.query.get('application_name')) ?? 'metaledger',
    statement_timeout: config.statementTimeout ?? timeoutOf(body),
    min: body.pool?.min ?? 0,
    max: body.pool?.max ?? 10,
    idleTimeoutMillis: body.pool?.idleTimeoutMillis ?? 30_000,
    connectionTimeoutMillis: Math.max(1, body.pool?.connectionTimeoutMillis ?? 3000),
  };
}

function partsOf(
  text: string,
): Record<'host' | 'port' | 'database' | 'user' | 'password', string> & { query: URLSearchParams } {
  try {
    const { hostname, port, pathname, username, password, searchParams: query } = new URL(text);
    const decode = decodeURIComponent;
    return {
      host: decode(hostname).replace(/^\[|\]$/g, ''),
      port,
      database: decode(pathname.slice(1)),
      user: decode(username),
      password: decode(password),
      query,
    };
  } catch {
    throw unavailable('Its "url" is not a URL. It looks like postgres://user@host:5432/database.');
  }
}
