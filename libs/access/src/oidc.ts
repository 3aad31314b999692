import type { JWTPayload } from 'jose' with { 'resolution-mode': 'import' };
import { type Caller, isObject, isOrganizationId, own, quote, ROLES } from '@metaledger/catalog';
import type { OidcOptions } from '@metaledger/core';
import { IssuerKeys, IssuerUnavailable } from './issuer-keys';
import { unauthenticated } from './token-store';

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

/** A key may have dots of its own, as a client id has in `resource_access.app.example.com.roles`. */
function claimAt(parent: unknown, path: string): unknown {
  if (!isObject(parent)) return undefined;
  let found = own(parent, path);
  for (let dot = path.indexOf('.'); found === undefined && dot >= 0; dot = path.indexOf('.', dot + 1))
    found = claimAt(own(parent, path.slice(0, dot)), path.slice(dot + 1));
  return found;
}

export class Oidc {
  private readonly keys: IssuerKeys;

  constructor(private readonly options: OidcOptions) {
    this.keys = new IssuerKeys(options);
  }

  async authenticate(token: string): Promise<Caller> {
    const { issuer, rolesClaim = 'roles' } = this.options;
    const payload = await this.verify(token);
    const subject = String(payload.sub);
    const claimed = claimAt(payload, rolesClaim);
    const names: unknown[] = Array.isArray(claimed)
      ? claimed
      : typeof claimed === 'string'
        ? claimed.split(/[\s,]+/)
        : [];
    // The prefix keeps a subject from passing as one of our tokens, whose names hold no colon.
    return {
      name: `oidc:${subject}`,
      roles: ROLES.filter((role) => names.includes(role)),
      organizationId: this.organizationOf(payload),
      credential: { issuer, subject },
    };
  }

  /** Keycloak sends a list of ids, or a map with the ids as its keys. */
  private organizationOf(payload: JWTPayload): string | undefined {
    const { organizationClaim = 'organization_id', requireOrganization = false } = this.options;
    const claim = claimAt(payload, organizationClaim);
    if (claim === undefined && !requireOrganization) return undefined;
    const refusal = (reason: string): Error => unauthenticated(`The token's "${organizationClaim}" claim ${reason}.`);
    if (claim === undefined) throw refusal('is missing. Sign in to one organization');
    const [id, ...others]: unknown[] = Array.isArray(claim) ? (claim as unknown[]) : idsIn(claim);
    if (others.length > 0) throw refusal('names several organizations. Sign in to one of them');
    // A claim that cannot be read must not leave its holder bound to nothing.
    if (typeof id !== 'string' || !isOrganizationId(id)) throw refusal('is not an organization id');
    return id;
  }

  private async verify(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.options;
    const { jwtVerify } = await import('jose');
    const checks = { issuer, audience, algorithms: ALGORITHMS, requiredClaims: ['sub', 'exp'], clockTolerance: 5 };
    try {
      return (await jwtVerify(token, this.keys.find, checks)).payload;
    } catch (error) {
      if (error instanceof IssuerUnavailable) throw error;
      const { code, message, claim, payload } = error as Error & {
        code?: string;
        claim?: string;
        payload?: JWTPayload;
      };
      if (code === 'ERR_JWT_EXPIRED') throw unauthenticated('The token has expired.');
      throw unauthenticated(
        `The token is not valid: ${message}.${claim === 'iss' ? slashHint(payload?.iss, issuer) : ''}`,
      );
    }
  }
}

/** In `{"id": "north"}` the key is no organization, and binding every holder to "id" would mix them all. */
const idsIn = (claim: unknown): unknown[] =>
  isObject(claim) && Object.values(claim).every(isObject) ? Object.keys(claim) : [claim];

const slashHint = (given: unknown, expected: string): string =>
  typeof given === 'string' && given.replace(/\/$/, '') === expected.replace(/\/$/, '')
    ? ` It differs from this service's issuer by a trailing slash: set METALEDGER_OIDC_ISSUER to ${quote(given)}.`
    : '';
