import { parse } from 'pg-connection-string';
import { type Keywords, keywordsOf, PostgresSettingsError } from './postgres-keywords';

const URL_PARTS = /^postgres(?:ql)?:\/\/(?<user>[^/?#]*@)?(?<hosts>[^/?#]*)(?<path>\/[^?]*)?(?:\?(?<query>.*))?$/s;

const SSL_FLAG: Keywords = { true: 'require', 1: 'require', false: 'disable', 0: 'disable' };

const invalid = (advice = 'It looks like postgres://user@host:5432/database'): PostgresSettingsError =>
  new PostgresSettingsError(`The PostgreSQL URL is not valid. ${advice}.`);

export const isPostgresUrl = (url: string): boolean => /^postgres(ql)?:\/\//.test(url);

/** Reads no file and no variable. Several hosts, and their ports, are joined by commas as libpq joins them. */
export function readPostgresUrl(url: string): Keywords {
  const { user: userPart = '', hosts, path = '', query = '' } = URL_PARTS.exec(url)?.groups ?? {};
  if (hosts === undefined) throw invalid();
  // The pieces of a password that was not escaped would be looked up, and reported, as hosts.
  if (hosts.includes(',') && (path + query).includes('@'))
    throw invalid('With several hosts, percent-encode the password, and write any later @ as %40');
  // The parser takes one host at a time. It is not given the query, since it would read the files that one names.
  const { user, password, database: dbname } = parsed(`postgres://${userPart}host${path}`);
  const servers = hosts.split(',').map((host) => parsed(`postgres://${host}`));
  const [host, port] = (['host', 'port'] as const).map((key) => servers.map((server) => server[key]).join());
  // To libpq, a plus sign in a password is no space.
  const search = query.replace(/(?<=(^|&)(ssl)?password=)[^&]*/g, (text) => text.replaceAll('+', '%2B'));
  const { ssl, ...options } = keywordsOf(Object.fromEntries(new URLSearchParams(search)));
  const flag = ssl ?? (options.requiressl === '1' ? '1' : undefined);
  const sslmode = flag === undefined ? undefined : (SSL_FLAG[flag] ?? flag);
  return { ...keywordsOf({ host, port, user, password, dbname, sslmode }), ...options };
}

function parsed(url: string): ReturnType<typeof parse> {
  try {
    return parse(url);
  } catch {
    throw invalid();
  }
}
