import { badKeyword, type Keywords, PostgresSettingsError } from './postgres-keywords';

interface Refusal {
  remedy: string;
  /** The values that ask for nothing but what happens anyway. */
  unless?: readonly string[];
}

const USE_A_PASSWORD = { remedy: 'Sign in with a password or a client certificate instead' };
const USE_NO_SERVICE = { remedy: "Write the service's settings in the URL instead" };

/** Parameters that change where a connection goes or how safe it is, and that the driver cannot honour. */
const REFUSALS: Record<string, Refusal> = {
  hostaddr: { remedy: 'Give the address as the host instead, with sslmode=verify-ca if the certificate lacks it' },
  service: USE_NO_SERVICE,
  servicefile: USE_NO_SERVICE,
  passfile: { remedy: 'Name the file in PGPASSFILE instead, or give a stored datasource a secret' },
  sslcrldir: { remedy: 'Join the lists in one file, and name that as sslcrl instead' },
  sslcertmode: {
    remedy: 'Use allow or disable, and have pg_hba.conf demand the certificate',
    unless: ['allow', 'disable'],
  },
  sslsni: { remedy: 'To send no name, give an address as the host', unless: ['1'] },
  sslkeylogfile: { remedy: "Use Node's --tls-keylog instead" },
  gssencmode: { remedy: 'Encrypt with sslmode=verify-full instead', unless: ['disable', 'prefer'] },
  requirepeer: { remedy: "Remove it, and let only the server's user write to the socket's folder" },
  min_protocol_version: { remedy: 'Remove it, since the driver speaks 3.0', unless: ['3.0'] },
  replication: { remedy: 'Remove it, since only ordinary sessions are used', unless: ['0', 'false', 'off', 'no'] },
  scram_client_key: USE_A_PASSWORD,
  scram_server_key: USE_A_PASSWORD,
  oauth_issuer: USE_A_PASSWORD,
  oauth_client_id: USE_A_PASSWORD,
  oauth_client_secret: USE_A_PASSWORD,
  oauth_scope: USE_A_PASSWORD,
};

/** How a parameter starts, the known ones that start so, and the one that was most likely meant. */
const FAMILIES: [start: string, known: RegExp, meant: string][] = [
  [
    'ssl',
    /^ssl(mode|rootcert|cert|key|crl|password|negotiation|compression|accept|factory|_m(in|ax)_protocol_version)$/,
    'sslmode',
  ],
  ['target', /^target_session_attrs$/, 'target_session_attrs'],
  ['require', /^require(_auth|ssl)$/, 'require_auth'],
  ['channel', /^channel_binding$/, 'channel_binding'],
  ['load', /^load_balance_hosts$/, 'load_balance_hosts'],
];

/** Other drivers' parameters are passed over. A misspelt safeguard is not, since it would be off. */
export function assertSupported(keywords: Keywords): void {
  for (const [key, value = ''] of Object.entries(keywords)) {
    const refusal = Object.hasOwn(REFUSALS, key) ? REFUSALS[key] : undefined;
    if (!refusal) assertSpelling(key);
    else if (!refusal.unless?.includes(value))
      throw badKeyword(key, `is not supported${refusal.unless ? ' with this value' : ''}. ${refusal.remedy}`);
  }
}

function assertSpelling(key: string): void {
  for (const [start, known, meant] of FAMILIES) {
    if (key.toLowerCase().startsWith(start) && !known.test(key))
      throw new PostgresSettingsError(`The PostgreSQL URL has an unknown "${start}" parameter. Did you mean ${meant}?`);
  }
}
