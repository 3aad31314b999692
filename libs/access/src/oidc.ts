import type { JWTPayload } from 'jose';
import { type Caller, ROLES } from '@metaledger/catalog';
import { isObject, own, quote } from '@metaledger/json';
import { isOrganizationId, type Membership, membershipIn } from '@metaledger/model';
import type { OidcOptions } from '@metaledger/platform';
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

/** Auth0 calls it `org_id`. */
const ORGANIZATION_CLAIMS = ['organization_id', 'org_id'];
const NO_TENANTS = 'none';
const PLATFORM_ROLE = 'platform';
const WHERE_TO_ACT =
  `Sign in to one organization. The platform's own staff need the role "${PLATFORM_ROLE}" instead, ` +
  `and a deployment with no tenants sets METALEDGER_OIDC_ORGANIZATION_CLAIM=${NO_TENANTS}`;

/** A key may have dots of its own, as a client id has in `resource_access.app.example.com.roles`. */
function claimAt(parent: unknown, path: string): unknown {
  if (!isObject(parent)) return undefined;
  let found = own(parent, path);
  for (let dot = path.indexOf('.'); found === undefined && dot >= 0; dot = path.indexOf('.', dot + 1))
    found = claimAt(own(parent, path.slice(0, dot)), path.slice(dot + 1));
  return found;
}

/** An issuer gives names as a list, or as one text. */
function namesAt(payload: JWTPayload, path: string): unknown {
  const claimed = claimAt(payload, path);
  return typeof claimed === 'string' ? claimed.split(/[\s,]+/).filter(Boolean) : claimed;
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
    const claimed = namesAt(payload, rolesClaim);
    const names: unknown[] = Array.isArray(claimed) ? claimed : [];
    // The prefix keeps a subject from passing as one of our tokens, whose names hold no colon.
    return {
      name: `oidc:${subject}`,
      roles: ROLES.filter((role) => names.includes(role)),
      organizationId: this.organizationOf(payload, names.includes(PLATFORM_ROLE)),
      ...this.membershipOf(payload),
      credential: { issuer, subject },
    };
  }

  /** Once any of these claims is configured, everybody is a member, so that a missing claim opens nothing. */
  private membershipOf(payload: JWTPayload): Membership {
    const { permissionSetsClaim, positionsClaim, attributeClaims } = this.options;
    const permissionSets = namesAt(payload, permissionSetsClaim ?? 'permission_sets');
    if ([permissionSets, permissionSetsClaim, positionsClaim, attributeClaims].every((one) => one === undefined))
      return {};
    const attributes = attributeClaims
      ? Object.fromEntries(Object.entries(attributeClaims).map(([key, claim]) => [key, claimAt(payload, claim)]))
      : payload.attributes;
    return membershipIn({ permissionSets, positions: namesAt(payload, positionsClaim ?? 'positions'), attributes });
  }

  /** A token that names an organization stays in it, even with the role for staff, which a tenant may be able to grant. */
  private organizationOf(payload: JWTPayload, isStaff: boolean): string | undefined {
    const { organizationClaim } = this.options;
    if (organizationClaim === NO_TENANTS) return undefined;
    const claims = organizationClaim === undefined ? ORGANIZATION_CLAIMS : [organizationClaim];
    const [id, ...others] = new Set(claims.flatMap((claim) => idsIn(claimAt(payload, claim))));
    const refusal = (reason: string): Error =>
      unauthenticated(`The token's ${claims.map(quote).join(' or ')} claim ${reason}.`);
    if (id === undefined && isStaff) return undefined;
    if (id === undefined) throw refusal(`is missing. ${WHERE_TO_ACT}`);
    if (others.length > 0) throw refusal('names several organizations. Sign in to one of them');
    if (typeof id !== 'string' || !isOrganizationId(id)) throw refusal('is not an organization id');
    return id;
  }

  private async verify(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.options;
    const { decodeJwt, jwtVerify } = await import('jose');
    const checks = { issuer, algorithms: ALGORITHMS, requiredClaims: ['sub', 'exp'], clockTolerance: 5 };
    try {
      // Cognito's access tokens have no `aud`, and name their app in `client_id`.
      const { aud, client_id: client } = decodeJwt(token);
      const isForUs = aud === undefined && client === audience;
      return (await jwtVerify(token, this.keys.find, isForUs ? checks : { ...checks, audience })).payload;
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

/**
 * Keycloak sends a list of ids, or a map with the ids as its keys. In `{"id": "north"}` the key is no organization,
 * and binding every holder to "id" would mix them all.
 */
function idsIn(claim: unknown): unknown[] {
  if (claim === undefined || claim === null || claim === '') return [];
  if (Array.isArray(claim)) return claim as unknown[];
  return isObject(claim) && Object.values(claim).every(isObject) ? Object.keys(claim) : [claim];
}

const slashHint = (given: unknown, expected: string): string =>
  typeof given === 'string' && given.replace(/\/$/, '') === expected.replace(/\/$/, '')
    ? ` It differs from this service's issuer by a trailing slash: set METALEDGER_OIDC_ISSUER to ${quote(given)}.`
    : '';
