import type { ClientConfig } from 'pg';
import { type Address, addressesOf, type Target, targetOf } from './postgres-hosts';
import { badKeyword, type Keywords, wholeOf } from './postgres-keywords';
import { assertSupported } from './postgres-refusals';
import { type SignIn, signInOf } from './postgres-sign-in';
import { confinedTransports, type GivenTls, negotiationOf, type Transports, trustedTransports } from './postgres-tls';
import { withVariables } from './postgres-variables';

export type PostgresHost = Address & { transports: Transports };

/** A PostgreSQL server that may be at any of several hosts, and how to reach it. */
export interface PostgresServer {
  hosts: PostgresHost[];
  target: Target;
  signIn: SignIn;
  /** What all hosts share. */
  client: ClientConfig;
  /** Whether the driver may fill gaps from this process's PG* variables. */
  readsEnvironment: boolean;
}

/** For the operator's own settings, which mean what they mean to libpq. They may name files, and rely on variables. */
export const trustedServer = (given: Keywords, tls: GivenTls = {}, defaults: Keywords = {}): PostgresServer =>
  withVariables(given, (found) => {
    const keywords = { ...defaults, ...found };
    assertSupported(keywords);
    const server = serverOf(keywords, trustedTransports(keywords, tls));
    return { ...server, client: { ...server.client, ...driverOptionsOf(keywords) }, readsEnvironment: true };
  });

/** For settings that came through the API. They read no file and no variable, and TLS is verified unless they say no. */
export function confinedServer(keywords: Keywords, tls: GivenTls = {}): PostgresServer {
  assertSupported(keywords);
  if (keywords.options !== undefined)
    throw badKeyword('options', "is not sent for a stored datasource. Set them on the database's role instead");
  const server = serverOf(keywords, confinedTransports(keywords, tls));
  const { user = 'postgres', dbname: database = user, password = '' } = keywords;
  // An empty text would make the driver look in PGPASSWORD and .pgpass.
  return { ...server, client: { ...server.client, user, database, password: () => password }, readsEnvironment: false };
}

/** Whether it may encrypt without checking who answers. On loopback that counts only if the settings ask for TLS. */
export function encryptsUnverified(keywords: Keywords, { hosts }: PostgresServer): boolean {
  const asksForTls = withVariables(keywords, ({ sslmode }) => sslmode !== undefined);
  return hosts
    .filter(({ host }) => asksForTls || !/^(localhost|127\.[\d.]+|::1)$/.test(host))
    .some(({ transports }) => transports.some((tls) => tls && !tls.rejectUnauthorized));
}

export const UNVERIFIED_TLS =
  "the PostgreSQL URL encrypts without verifying the server's certificate: set sslmode=verify-full, and sslrootcert for a private CA";

function serverOf(keywords: Keywords, transports: Transports): Omit<PostgresServer, 'readsEnvironment'> {
  const seconds = wholeOf(keywords, 'connect_timeout');
  const signIn = signInOf(keywords);
  return {
    hosts: addressesOf(keywords).map((address) => ({
      ...address,
      transports: address.host.startsWith('/') ? [false] : transports,
    })),
    target: targetOf(keywords),
    signIn,
    client: {
      user: keywords.user,
      database: keywords.dbname,
      password: keywords.password,
      application_name: keywords.application_name ?? 'metaledger',
      connectionTimeoutMillis: seconds === undefined ? undefined : seconds * 1000,
      enableChannelBinding: signIn.binding === 'require' || signIn.binding === 'prefer',
      sslnegotiation: negotiationOf(keywords),
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    },
  };
}

/** These become startup parameters, which a pooler may refuse, so none is sent unless the URL has it. */
const driverOptionsOf = (keywords: Keywords): ClientConfig => ({
  options: keywords.options,
  statement_timeout: wholeOf(keywords, 'statement_timeout'),
  lock_timeout: wholeOf(keywords, 'lock_timeout'),
  idle_in_transaction_session_timeout: wholeOf(keywords, 'idle_in_transaction_session_timeout'),
  query_timeout: wholeOf(keywords, 'query_timeout'),
});
