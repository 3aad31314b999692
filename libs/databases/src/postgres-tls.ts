import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { codeOf } from './error-code';
import { badKeyword, choiceOf, type Keywords, PostgresSettingsError } from './postgres-keywords';

/** The ways to try, in order: TLS with these options, or `false` for none. */
export type Transports = (ConnectionOptions | false)[];

/** TLS settings that a definition holds as text. They win over the URL's. */
export interface GivenTls {
  rejectUnauthorized?: boolean;
  ca?: string;
  cert?: string;
  key?: string;
}

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'] as const;
const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'] as const;

type Mode = (typeof SSL_MODES)[number];

const USUAL_FILES = {
  sslrootcert: 'root.crt',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
  sslcrl: 'root.crl',
};

/** Only with a CA of one's own: a public one would vouch for anybody's server. */
const ANY_HOST_NAME = { checkServerIdentity: (): undefined => undefined };

/** As libpq does it, with the files that the keywords name or that lie in `~/.postgresql`. */
export function trustedTransports(keywords: Keywords, tls: GivenTls): Transports {
  const mode = modeOf(keywords, 'prefer');
  if (mode === 'disable') return [false];
  const ca = tls.ca ?? fileOf(keywords, 'sslrootcert');
  // libpq checks the chain whenever it has a root certificate, whatever the mode.
  const verifies =
    mode.startsWith('verify') || (mode !== 'no-verify' && (ca !== undefined || keywords.sslrootcert === 'system'));
  const lists = fileOf(keywords, 'sslcrl');
  return transportsOf(mode, keywords, {
    ca,
    cert: tls.cert ?? fileOf(keywords, 'sslcert'),
    key: tls.key ?? fileOf(keywords, 'sslkey'),
    // Node reads only the first list of a text.
    crl: lists?.match(/-----BEGIN X509 CRL-----[^-]+-----END X509 CRL-----/g) ?? lists,
    rejectUnauthorized: tls.rejectUnauthorized ?? verifies,
    ...(ca !== undefined && mode !== 'verify-full' && ANY_HOST_NAME),
  });
}

/** With no file, and verified unless the settings say no. */
export function confinedTransports(keywords: Keywords, tls: GivenTls): Transports {
  const settings = [
    tls.rejectUnauthorized,
    tls.ca,
    tls.cert,
    tls.key,
    keywords.ssl_min_protocol_version,
    keywords.ssl_max_protocol_version,
  ];
  const mode = modeOf(keywords, settings.some((value) => value !== undefined) ? 'prefer' : 'disable');
  assertNoFileNeeded(keywords, tls);
  return transportsOf(mode, keywords, {
    ...tls,
    rejectUnauthorized: tls.rejectUnauthorized ?? mode !== 'no-verify',
    ...(tls.ca !== undefined && mode === 'verify-ca' && ANY_HOST_NAME),
  });
}

export const negotiationOf = (keywords: Keywords): 'postgres' | 'direct' =>
  choiceOf(keywords, 'sslnegotiation', ['postgres', 'direct']) ?? 'postgres';

function modeOf(keywords: Keywords, usual: Mode): Mode {
  const implied =
    keywords.sslrootcert === 'system' ? 'verify-full' : keywords.requiressl === '1' ? 'require' : undefined;
  const mode = choiceOf(keywords, 'sslmode', SSL_MODES) ?? implied;
  const needsTls =
    negotiationOf(keywords) === 'direct'
      ? 'sslnegotiation'
      : keywords.channel_binding?.toLowerCase() === 'require' && 'channel_binding';
  if (!needsTls) return mode ?? usual;
  if (mode === 'disable') throw badKeyword(needsTls, 'needs TLS, which is turned off. Set sslmode=verify-full');
  return mode === undefined || mode === 'allow' || mode === 'prefer' ? 'require' : mode;
}

function transportsOf(mode: Mode, keywords: Keywords, options: ConnectionOptions): Transports {
  if (mode === 'disable') return [false];
  const minVersion = choiceOf(keywords, 'ssl_min_protocol_version', VERSIONS);
  const maxVersion = choiceOf(keywords, 'ssl_max_protocol_version', VERSIONS);
  if (VERSIONS.indexOf(maxVersion ?? 'TLSv1.3') < VERSIONS.indexOf(minVersion ?? 'TLSv1.2'))
    throw badKeyword('ssl_max_protocol_version', 'must not be below ssl_min_protocol_version, or TLSv1.2 without that');
  const tls = {
    ...options,
    passphrase: keywords.sslpassword,
    ...(minVersion && { minVersion }),
    ...(maxVersion && { maxVersion }),
    ...(keywords.sslcertmode === 'disable' && { cert: undefined, key: undefined }),
  };
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls];
}

function assertNoFileNeeded(keywords: Keywords, tls: GivenTls): void {
  const texts = { sslrootcert: 'ca', sslcert: 'cert', sslkey: 'key' } as const;
  const complaint = 'names a file, which a stored datasource does not read';
  for (const [key, text] of Object.entries(texts)) {
    if (keywords[key] !== undefined && keywords[key] !== 'system' && tls[text] === undefined)
      throw badKeyword(key, `${complaint}. Give it as PEM text in "ssl.${text}", or define the datasource in code`);
  }
  if (keywords.sslcrl !== undefined) throw badKeyword('sslcrl', `${complaint}. Define the datasource in code`);
}

function fileOf(keywords: Keywords, key: keyof typeof USUAL_FILES): string | undefined {
  const usual = join(homedir(), '.postgresql', USUAL_FILES[key]);
  const file = keywords[key] ?? (existsSync(usual) ? usual : undefined);
  try {
    return file === undefined || file === 'system' ? undefined : readFileSync(file, 'utf8');
  } catch (error) {
    throw new PostgresSettingsError(`The file that PostgreSQL's ${key} names cannot be read (${codeOf(error)}).`, key);
  }
}
