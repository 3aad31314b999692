import { codeOf } from './error-code';

const CAUSES: Partial<Record<string, string>> = {
  '25006': 'it is read-only, as a standby is. Promote it, or connect to the primary',
  '28000': 'it does not admit this user from this host in this way. Check the user, sslmode and pg_hba.conf',
  '28P01': 'it refuses the user or the password',
  '3D000': 'it has no database of that name',
  '42501': 'the user lacks a privilege',
  '53100': 'its disk is full',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another host name',
  CERT_HAS_EXPIRED: 'its certificate has expired',
};

/** The server would not sign us in as safely as the settings demand. Its message is a cause, like those above. */
export class SignInRefused extends Error {}

export const offersNoTls = (error: unknown): boolean =>
  error instanceof Error && error.message === 'The server does not support SSL connections';

/** Why PostgreSQL cannot be used, if waiting will not mend it. `caSetting` is where this connection is given a CA. */
export function lastingCauseOf(error: unknown, caSetting: string): string | undefined {
  const code = codeOf(error);
  if (error instanceof SignInRefused) return error.message;
  if (offersNoTls(error)) return 'it offers no TLS, which the settings require';
  if (error instanceof Error && /client password must be/.test(error.message)) return 'it asks for a password';
  if (/alert protocol version|unsupported protocol/.test(String(error)))
    return 'it speaks no TLS version from ssl_min_protocol_version to ssl_max_protocol_version';
  const isUntrusted = /CERT|LEAF_SIGNATURE/.test(code);
  return CAUSES[code] ?? (isUntrusted ? `its certificate is not trusted. Give its CA as ${caSetting}` : undefined);
}
