import { Injectable } from '@nestjs/common';
import { boundTo, type Caller, demand, may, PERMISSIONS, ROLES } from '@metaledger/catalog';
import { quote } from '@metaledger/json';
import { CommandBus, parseMoment } from '@metaledger/ledger';
import { assertOrganizationId, looksLikeCredential, Refusal } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import type { Me, TokenIssued, TokenList } from './access.replies';
import { type TokenGrant, TokenStore } from './token-store';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@ -]{0,127}$/u;

@Injectable()
export class TokensService {
  constructor(
    private readonly tokens: TokenStore,
    private readonly bus: CommandBus,
    private readonly clock: Clock,
  ) {}

  me(caller: Caller): Me {
    const { name, roles } = caller;
    return {
      name,
      roles: [...roles],
      organizationId: boundTo(caller),
      permissions: PERMISSIONS.filter((permission) => may(caller, permission)),
    };
  }

  issue(caller: Caller, grant: TokenGrant, { requestId }: { requestId?: string } = {}): Promise<TokenIssued> {
    return this.bus.attempt(caller, 'issueToken', { tokenName: grant.name, requestId }, async () => {
      demand(caller, 'manage-tokens');
      return this.tokens.issue(caller.name, checked(grant, this.clock.now()));
    });
  }

  revoke(caller: Caller, id: string, { requestId }: { requestId?: string } = {}): Promise<void> {
    return this.bus.attempt(caller, 'revokeToken', { tokenId: id, requestId }, async () => {
      demand(caller, 'manage-tokens');
      await this.tokens.revoke(caller.name, id);
    });
  }

  async list(caller: Caller): Promise<TokenList> {
    demand(caller, 'audit-all');
    return { tokens: await this.tokens.list() };
  }
}

function checked({ name, roles, organizationId, expiresAt }: TokenGrant, now: Date): TokenGrant {
  const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);
  if (looksLikeCredential(name))
    throw invalid('That name looks like a credential, and the log would keep it for good.');
  if (!NAME.test(name))
    throw invalid(`${quote(name)} is not a valid token name. Use up to 128 letters, digits, spaces and _ . @ -.`);
  if (roles.length === 0 || !roles.every((role) => ROLES.includes(role)))
    throw invalid(`A token needs one or more of the roles ${ROLES.join(', ')}.`);
  if (organizationId !== undefined) assertOrganizationId(organizationId);
  const expiry = expiresAt === undefined ? undefined : parseMoment(expiresAt);
  if (expiry && !('time' in expiry && expiry.time > now.getTime()))
    throw invalid('"expiresAt" must be an ISO time in the future.');
  return { name, roles: [...new Set(roles)], organizationId, expiresAt: expiry && new Date(expiry.time).toISOString() };
}
