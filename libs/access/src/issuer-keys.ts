import type { JWTVerifyGetKey } from 'jose';
import { Unavailable } from '@metaledger/platform';

export class IssuerUnavailable extends Unavailable {}

const FETCH_MS = 3000;
const FRESH_MS = 10 * 60_000;
/** A key that the issuer may have withdrawn is not trusted for ever. */
const USABLE_MS = 24 * 3_600_000;
/** The least time between two fetches. With no keys at all, the first few tries come sooner. */
const PAUSE_MS = 5000;
const SHORT_PAUSES_MS = [0, 0, 250, 500];

async function discoverKeys(issuer: string): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const reply = await fetch(url, { signal: AbortSignal.timeout(FETCH_MS) });
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}`);
  return ((await reply.json()) as { jwks_uri: string }).jwks_uri;
}

/** An issuer's signing keys. The last good set stays in use while a newer one cannot be fetched. */
export class IssuerKeys {
  private keys?: { find: JWTVerifyGetKey; fetchedAt: number };
  private failure?: IssuerUnavailable;
  private fetching?: Promise<void>;
  private triedAt = -Infinity;
  private tries = 0;

  constructor(private readonly source: { issuer: string; jwksUrl?: string }) {}

  readonly find: JWTVerifyGetKey = async (...token) => {
    const age = performance.now() - (this.keys?.fetchedAt ?? -Infinity);
    if (age > USABLE_MS) this.keys = undefined;
    if (this.keys && age > FRESH_MS) void this.refresh();
    try {
      if (this.keys) return await this.keys.find(...token);
    } catch (error) {
      // The issuer may have a new key.
      if ((error as { code?: string }).code !== 'ERR_JWKS_NO_MATCHING_KEY') throw error;
    }
    await this.refresh();
    if (this.failure ?? !this.keys) throw this.failure ?? unavailable();
    return this.keys.find(...token);
  };

  private async refresh(): Promise<void> {
    const pauseMs = this.keys ? PAUSE_MS : (SHORT_PAUSES_MS[this.tries] ?? 1000);
    if (performance.now() - this.triedAt >= pauseMs)
      this.fetching ??= this.fetchKeys().finally(() => (this.fetching = undefined));
    await this.fetching;
  }

  private async fetchKeys(): Promise<void> {
    const { issuer, jwksUrl } = this.source;
    try {
      const { createRemoteJWKSet } = await import('jose');
      const url = new URL(jwksUrl ?? (await discoverKeys(issuer)));
      // Each set is fetched once, so that a later failure or an empty list cannot replace the good keys.
      const find = createRemoteJWKSet(url, {
        timeoutDuration: FETCH_MS,
        cacheMaxAge: Infinity,
        cooldownDuration: Infinity,
      });
      await find.reload();
      if (!find.jwks()?.keys.length) throw new Error(`${url.href} lists no key`);
      this.keys = { find, fetchedAt: performance.now() };
      this.failure = undefined;
    } catch (cause) {
      this.failure = unavailable(cause);
    }
    this.triedAt = performance.now();
    this.tries++;
  }
}

const unavailable = (cause?: unknown): IssuerUnavailable =>
  new IssuerUnavailable("The OIDC issuer's keys cannot be fetched.", { cause });
