import { parse } from 'pg-connection-string';

/** A connection's settings under libpq's names, such as `host`, `dbname` and `sslmode`. None is empty. */
export type Keywords = Partial<Record<string, string>>;

/** Its message never repeats the URL, which may hold a password. */
export class PostgresSettingsError extends Error {}

export const isPostgresUrl = (url: string): boolean => /^postgres(ql)?:\/\//.test(url);

export const keywordsOf = (values: Record<string, string | number | null | undefined>): Keywords =>
  Object.fromEntries(Object.entries(values).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])));

/** Reads no file and no variable. */
export function readPostgresUrl(url: string): Keywords {
  // The parser is not given the query, since it would read the files that one names.
  const [address = '', ...query] = url.split('?');
  if (/^[^/]*\/\/([^/]*@)?[^/@]*,[^/@]*(\/|$)/.test(address))
    throw new PostgresSettingsError('The PostgreSQL URL names several hosts. Give one, such as a proxy or a DNS name.');
  // To libpq, a plus sign in a password is no space.
  const search = query.join('?').replace(/(?<=(^|&)(ssl)?password=)[^&]*/g, (text) => text.replaceAll('+', '%2B'));
  const { ssl, ...options } = keywordsOf(Object.fromEntries(new URLSearchParams(search)));
  const sslmode = ssl === undefined ? undefined : (SSL_FLAG[ssl] ?? ssl);
  return { ...keywordsOf({ ...partsOf(address), sslmode }), ...options };
}

const SSL_FLAG: Keywords = { true: 'require', 1: 'require', false: 'disable', 0: 'disable' };

function partsOf(address: string): Record<string, string | null | undefined> {
  try {
    if (!isPostgresUrl(address)) throw new TypeError('another scheme');
    const { host, port, user, password, database: dbname } = parse(address);
    return { host, port, user, password, dbname };
  } catch {
    throw new PostgresSettingsError(
      'The PostgreSQL URL is not valid. It looks like postgres://user@host:5432/database.',
    );
  }
}
