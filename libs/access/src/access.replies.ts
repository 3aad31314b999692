import { z } from 'zod';
import { ROLES } from '@metaledger/catalog';
import { optionalText } from '@metaledger/requests';

const grant = { name: z.string(), roles: z.array(z.enum(ROLES)), organizationId: optionalText };

export const Me = z.object({ ...grant, permissions: z.array(z.string()) });
export type Me = z.infer<typeof Me>;

export const TokenIssued = z.object({ id: z.string(), token: z.string().describe('Shown this once') });
export type TokenIssued = z.infer<typeof TokenIssued>;

export const TokenList = z.object({
  tokens: z.array(
    z.object({
      id: z.string(),
      ...grant,
      expiresAt: optionalText,
      issuedBy: z.string(),
      issuedAt: z.string(),
      revokedBy: optionalText,
      revokedAt: optionalText,
    }),
  ),
});
export type TokenList = z.infer<typeof TokenList>;

export const TokenRevoked = z.object({ success: z.boolean(), id: z.string(), revoked: z.boolean() });
export type TokenRevoked = z.infer<typeof TokenRevoked>;
