import { z } from 'zod';
import { ROLES } from '@metaledger/catalog';
import { json, optionalText } from '@metaledger/requests';

const names = z.array(z.string()).readonly().optional();

/** Only a member has these. */
export const membershipKeys = { permissionSets: names, positions: names, attributes: json.optional() };

const grant = { name: z.string(), roles: z.array(z.enum(ROLES)), organizationId: optionalText, ...membershipKeys };

export const Me = z.object({ ...grant, permissions: z.array(z.string()) });
export type Me = z.infer<typeof Me>;

export const TokenIssued = z.object({
  id: z.string(),
  token: z.string().describe('Shown this once'),
  warnings: z.array(z.string()).optional(),
});
export type TokenIssued = z.infer<typeof TokenIssued>;

export const TokenList = z.object({
  at: optionalText.describe('For the past, the instant that was taken'),
  tokens: z.array(
    z.object({
      id: z.string(),
      ...grant,
      expiresAt: optionalText,
      issuedBy: z.string(),
      issuedAt: z.string(),
      revokedBy: optionalText,
      revokedAt: optionalText,
      rotations: z
        .array(
          z.object({
            rotatedBy: z.string(),
            rotatedAt: z.string(),
            overlapUntil: optionalText,
            formerExpiresAt: optionalText,
          }),
        )
        .optional(),
    }),
  ),
});
export type TokenList = z.infer<typeof TokenList>;

export const TokenRevoked = z.object({ success: z.boolean(), id: z.string(), revoked: z.boolean() });
export type TokenRevoked = z.infer<typeof TokenRevoked>;
