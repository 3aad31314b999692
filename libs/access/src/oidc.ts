import { type Caller, isObject, ROLES } from '@metaledger/catalog';
import type { JWTPayload, JWTVerifyGetKey } from 'jose' with { 'resolution-mode': 'import' };
import { unauthenticated } from './tokens';

export interface OidcOptions {
  issuer: string;
  audience: string;
  /** By default it is read from the issuer's discovery document. */
  jwksUrl?: string;
  /** A claim's name, or a dotted path to it. Default `roles`. */
  rolesClaim?: string;
  /** Default `organization_id`. */
  organizationClaim?: string;
}

export class IssuerUnavailable extends Error {}

/** Signatures made with a private key. A shared secret or none at all proves nothing about the issuer. */
const ALGORITHMS = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
  'Ed25519',
];
const TOKEN_FAULT = /^ERR_(JWT|JWS|JOSE_ALG|JOSE_NOT_SUPPORTED|JWKS_NO_MATCHING|JWKS_MULTIPLE)/;
const FETCH_MS = 3000;

const claimAt = (payload: JWTPayload, path: string): unknown =>
  payload[path] ??
  path.split('.').reduce<unknown>((parent, key) => (isObject(parent) ? parent[key] : undefined), payload);

export class Oidc {
  private keys?: Promise<JWTVerifyGetKey>;

  constructor(private readonly options: OidcOptions) {}

  async authenticate(token: string): Promise<Caller> {
    const { issuer, rolesClaim = 'roles', organizationClaim = 'organization_id' } = this.options;
    const payload = await this.verify(token);
    const subject = String(payload.sub);
    const claimed = claimAt(payload, rolesClaim);
    const names: unknown[] = Array.isArray(claimed)
      ? claimed
      : typeof claimed === 'string'
        ? claimed.split(/[\s,]+/)
        : [];
    const organizationId = claimAt(payload, organizationClaim);
    // A claim that cannot be read must not leave its holder bound to nothing.
    if (organizationId !== undefined && (typeof organizationId !== 'string' || organizationId === '')) {
      throw unauthenticated(`The token's "${organizationClaim}" claim is not an organization id.`);
    }
    // The prefix keeps a subject from passing as one of our tokens, whose names hold no colon.
    return {
      name: `oidc:${subject}`,
      roles: ROLES.filter((role) => names.includes(role)),
      organizationId,
      credential: { issuer, subject },
    };
  }

  private async verify(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.options;
    const { jwtVerify } = await import('jose');
    const key: JWTVerifyGetKey = async (...args) => (await (this.keys ??= this.discoverKeys()))(...args);
    try {
      return (
        await jwtVerify(token, key, {
          issuer,
          audience,
          algorithms: ALGORITHMS,
          requiredClaims: ['sub', 'exp'],
          clockTolerance: 5,
        })
      ).payload;
    } catch (error) {
      const { code = '', message } = error as { code?: unknown; message: string };
      if (code === 'ERR_JWT_EXPIRED') throw unauthenticated('The token has expired.');
      if (TOKEN_FAULT.test(String(code))) throw unauthenticated(`The token is not valid: ${message}.`);
      this.keys = undefined;
      throw new IssuerUnavailable("The OIDC issuer's keys cannot be fetched.", { cause: error });
    }
  }

  private async discoverKeys(): Promise<JWTVerifyGetKey> {
    const { createRemoteJWKSet } = await import('jose');
    let url = this.options.jwksUrl;
    if (url === undefined) {
      const discovery = `${this.options.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
      const reply = await fetch(discovery, { signal: AbortSignal.timeout(FETCH_MS) });
      url = ((await reply.json()) as { jwks_uri: string }).jwks_uri;
    }
    return createRemoteJWKSet(new URL(url), { timeoutDuration: FETCH_MS, cooldownDuration: 5000 });
  }
}
