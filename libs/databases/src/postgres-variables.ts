import { type Keywords, keywordsOf, PostgresSettingsError } from './postgres-keywords';

/** The driver reads PGPASSWORD, PGPASSFILE and PGOPTIONS itself. */
const VARIABLES: Record<string, string> = {
  host: 'PGHOST',
  hostaddr: 'PGHOSTADDR',
  port: 'PGPORT',
  user: 'PGUSER',
  dbname: 'PGDATABASE',
  service: 'PGSERVICE',
  application_name: 'PGAPPNAME',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  load_balance_hosts: 'PGLOADBALANCEHOSTS',
  require_auth: 'PGREQUIREAUTH',
  channel_binding: 'PGCHANNELBINDING',
  requirepeer: 'PGREQUIREPEER',
  gssencmode: 'PGGSSENCMODE',
  min_protocol_version: 'PGMINPROTOCOLVERSION',
  sslmode: 'PGSSLMODE',
  requiressl: 'PGREQUIRESSL',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslcertmode: 'PGSSLCERTMODE',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
  sslcrldir: 'PGSSLCRLDIR',
  sslsni: 'PGSSLSNI',
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  ssl_max_protocol_version: 'PGSSLMAXPROTOCOLVERSION',
};

/** Reads the keywords with their gaps filled from the PG* variables. A refusal names the variable that caused it. */
export function withVariables<Result>(given: Keywords, read: (keywords: Keywords) => Result): Result {
  const found = keywordsOf(
    Object.fromEntries(Object.entries(VARIABLES).map(([key, name]) => [key, process.env[name]])),
  );
  try {
    return read({ ...found, ...given });
  } catch (error) {
    const key = error instanceof PostgresSettingsError ? error.keyword : undefined;
    if (key === undefined || key in given || !(key in found)) throw error;
    throw new PostgresSettingsError(`${(error as Error).message} It is set by the variable ${VARIABLES[key] ?? key}.`);
  }
}
