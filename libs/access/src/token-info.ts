import type { Role } from '@metaledger/catalog';
import type { Membership } from '@metaledger/model';
import type { Naming } from './token-membership';

export interface TokenGrant extends Membership {
  name: string;
  roles: Role[];
  organizationId?: string;
  expiresAt?: string;
}

export interface Rotation {
  rotatedBy: string;
  rotatedAt: string;
  /** When the token's earlier secrets stop working, if not at once. */
  overlapUntil?: string;
  /** The expiry that the token had until then. */
  formerExpiresAt?: string;
}

export interface TokenInfo extends TokenGrant, Naming {
  id: string;
  issuedBy: string;
  issuedAt: string;
  revokedBy?: string;
  revokedAt?: string;
  rotations?: Rotation[];
}

/** Why a token no longer opens anything, if that is so. */
export function lapseOf({ revokedAt, expiresAt }: TokenInfo, now: number): string | undefined {
  if (revokedAt !== undefined) return `The token was revoked at ${revokedAt}.`;
  return expiresAt !== undefined && Date.parse(expiresAt) <= now ? `The token expired at ${expiresAt}.` : undefined;
}

/** A token as it was at a time. Nothing if it had not been issued. */
export function tokenAt(
  { revokedBy, revokedAt, rotations = [], ...token }: TokenInfo,
  time: number,
): TokenInfo | undefined {
  const hasHappened = (when: string | undefined): boolean => when !== undefined && Date.parse(when) <= time;
  if (!hasHappened(token.issuedAt)) return undefined;
  const done = rotations.filter(({ rotatedAt }) => hasHappened(rotatedAt));
  const next = rotations[done.length];
  return {
    ...token,
    ...(next && { expiresAt: next.formerExpiresAt }),
    ...(done.length > 0 && { rotations: done }),
    ...(hasHappened(revokedAt) && { revokedBy, revokedAt }),
  };
}
