import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';
import { codeOf } from './error-code';
import { type Keywords, keywordsOf, PostgresSettingsError } from './postgres-url';

/** A PostgreSQL server, and how to reach it. */
export interface PostgresServer {
  client: ClientConfig & { host: string; port: number };
  /** The ways to try, in order: TLS with these options, or `false` for none. */
  transports: (ConnectionOptions | false)[];
  /** Whether the driver may fill gaps from this process's PG* variables. */
  readsEnvironment: boolean;
}

/** TLS settings that a definition holds as text. They win over the URL's. */
export interface GivenTls {
  rejectUnauthorized?: boolean;
  ca?: string;
  cert?: string;
  key?: string;
}

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

const VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  user: 'PGUSER',
  dbname: 'PGDATABASE',
  application_name: 'PGAPPNAME',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
};

const USUAL_FILES = {
  sslrootcert: 'root.crt',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
  sslcrl: 'root.crl',
};

/** For the operator's own settings, which mean what they mean to libpq. They may name files, and rely on variables. */
export function trustedServer(given: Keywords, tls: GivenTls = {}, defaults: Keywords = {}): PostgresServer {
  assertTlsKeysKnown(given);
  const keywords = { ...defaults, ...withVariables(given) };
  const mode = modeOf(keywords, keywords.sslrootcert === 'system' ? 'verify-full' : 'prefer');
  const client = { ...clientOf(keywords), ...driverOptionsOf(keywords) };
  if (mode === 'disable') return { client, transports: [false], readsEnvironment: true };

  const ca = tls.ca ?? fileOf(keywords, 'sslrootcert');
  // libpq checks the chain whenever it has a root certificate, whatever the mode.
  const verifies =
    mode.startsWith('verify') || (mode !== 'no-verify' && (ca !== undefined || keywords.sslrootcert === 'system'));
  const options = {
    ca,
    cert: tls.cert ?? fileOf(keywords, 'sslcert'),
    key: tls.key ?? fileOf(keywords, 'sslkey'),
    crl: fileOf(keywords, 'sslcrl'),
    passphrase: keywords.sslpassword,
    rejectUnauthorized: tls.rejectUnauthorized ?? verifies,
    ...(ca !== undefined && mode !== 'verify-full' && ANY_HOST_NAME),
  };
  return { client, transports: transportsOf(mode, options, client.host), readsEnvironment: true };
}

/** For settings that came through the API. They read no file and no variable, and TLS is verified unless they say no. */
export function confinedServer(keywords: Keywords, tls: GivenTls = {}): PostgresServer {
  const mode = modeOf(keywords, Object.values(tls).some((value) => value !== undefined) ? 'prefer' : 'disable');
  const { user = 'postgres', dbname: database = user, password = '' } = keywords;
  // An empty text would make the driver look in PGPASSWORD and .pgpass.
  const client = {
    ...clientOf(keywords),
    user,
    database,
    password: () => password,
    sslnegotiation: 'postgres' as const,
  };
  const options = {
    ...tls,
    rejectUnauthorized: tls.rejectUnauthorized ?? mode !== 'no-verify',
    ...(tls.ca !== undefined && mode === 'verify-ca' && ANY_HOST_NAME),
  };
  return { client, transports: transportsOf(mode, options, client.host), readsEnvironment: false };
}

/** Whether it may encrypt without checking who answers. On loopback that counts only if the settings ask for TLS. */
export function encryptsUnverified(keywords: Keywords, { client, transports }: PostgresServer): boolean {
  const isLoopback = /^(localhost|127\.[\d.]+|::1)$/.test(client.host);
  if (isLoopback && withVariables(keywords).sslmode === undefined) return false;
  return transports.some((tls) => tls && !tls.rejectUnauthorized);
}

export const UNVERIFIED_TLS =
  "the PostgreSQL URL encrypts without verifying the server's certificate: set sslmode=verify-full, and sslrootcert for a private CA";

/** Only with a CA of one's own: a public one would vouch for anybody's server. */
const ANY_HOST_NAME = { checkServerIdentity: (): undefined => undefined };

const withVariables = (keywords: Keywords): Keywords => ({
  ...keywordsOf(Object.fromEntries(Object.entries(VARIABLES).map(([key, name]) => [key, process.env[name]]))),
  ...keywords,
});

function modeOf({ sslmode, sslnegotiation, channel_binding }: Keywords, usual: string): string {
  const mode = sslmode ?? (sslnegotiation === 'direct' ? 'require' : usual);
  if (!SSL_MODES.includes(mode))
    throw new PostgresSettingsError(`PostgreSQL's sslmode must be one of ${SSL_MODES.join(', ')}.`);
  return channel_binding === 'require' && ['allow', 'prefer'].includes(mode) ? 'require' : mode;
}

/** Other drivers' parameters are passed over. A misspelt `sslmode` is not, since it would turn verification off. */
function assertTlsKeysKnown(keywords: Keywords): void {
  const known =
    /^ssl(mode|rootcert|cert|key|crl|crldir|password|negotiation|sni|certmode|compression|accept|factory|_\w+_version)$/;
  if (Object.keys(keywords).some((key) => /^ssl/i.test(key) && !known.test(key)))
    throw new PostgresSettingsError('The PostgreSQL URL has an unknown "ssl" parameter. Did you mean sslmode?');
}

function transportsOf(mode: string, tls: ConnectionOptions, host: string): PostgresServer['transports'] {
  const isUnixSocket = host.startsWith('/');
  if (mode === 'disable' || isUnixSocket) return [false];
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls];
}

function clientOf(keywords: Keywords): PostgresServer['client'] {
  const seconds = wholeOf(keywords, 'connect_timeout');
  return {
    host: keywords.host ?? 'localhost',
    port: wholeOf(keywords, 'port') ?? 5432,
    user: keywords.user,
    database: keywords.dbname,
    password: keywords.password,
    application_name: keywords.application_name ?? 'metaledger',
    connectionTimeoutMillis: seconds === undefined ? undefined : seconds * 1000,
    enableChannelBinding: keywords.channel_binding === 'require',
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

/** These become startup parameters, which a pooler may refuse, so none is sent unless the URL has it. */
const driverOptionsOf = (keywords: Keywords): ClientConfig => ({
  options: keywords.options,
  sslnegotiation: keywords.sslnegotiation === 'direct' ? 'direct' : undefined,
  statement_timeout: wholeOf(keywords, 'statement_timeout'),
  lock_timeout: wholeOf(keywords, 'lock_timeout'),
  idle_in_transaction_session_timeout: wholeOf(keywords, 'idle_in_transaction_session_timeout'),
  query_timeout: wholeOf(keywords, 'query_timeout'),
});

function wholeOf(keywords: Keywords, key: string): number | undefined {
  const text = keywords[key];
  if (text === undefined) return undefined;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new PostgresSettingsError(`PostgreSQL's ${key} must be a whole number.`);
}

function fileOf(keywords: Keywords, key: keyof typeof USUAL_FILES): string | undefined {
  const usual = join(homedir(), '.postgresql', USUAL_FILES[key]);
  const file = keywords[key] ?? (existsSync(usual) ? usual : undefined);
  try {
    return file === undefined || file === 'system' ? undefined : readFileSync(file, 'utf8');
  } catch (error) {
    throw new PostgresSettingsError(`The file that PostgreSQL's ${key} names cannot be read (${codeOf(error)}).`);
  }
}
