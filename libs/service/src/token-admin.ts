import type { TokenGrant, Tokens } from '@metaledger/access';
import {
  assertOrganizationId,
  type Caller,
  demand,
  may,
  PERMISSIONS,
  quote,
  Refusal,
  ROLES,
} from '@metaledger/catalog';
import { parseMoment } from '@metaledger/ledger';
import type { Dispatcher } from './dispatcher';
import type { Me, TokenIssued, TokenList } from './replies';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@ -]{0,127}$/u;

export class TokenAdmin {
  constructor(
    private readonly tokens: Tokens,
    private readonly dispatcher: Dispatcher,
  ) {}

  me(caller: Caller): Me {
    const { name, roles, organizationId } = caller;
    return {
      name,
      roles: [...roles],
      organizationId,
      permissions: PERMISSIONS.filter((permission) => may(caller, permission)),
    };
  }

  issue(caller: Caller, grant: TokenGrant, { requestId }: { requestId?: string } = {}): Promise<TokenIssued> {
    return this.dispatcher.attempt(caller, 'issueToken', { tokenName: grant.name, requestId }, async () => {
      demand(caller, 'manage-tokens');
      return this.tokens.issue(caller.name, checked(grant));
    });
  }

  revoke(caller: Caller, id: string, { requestId }: { requestId?: string } = {}): Promise<void> {
    return this.dispatcher.attempt(caller, 'revokeToken', { tokenId: id, requestId }, async () => {
      demand(caller, 'manage-tokens');
      await this.tokens.revoke(caller.name, id);
    });
  }

  async list(caller: Caller): Promise<TokenList> {
    demand(caller, 'audit-all');
    return { tokens: await this.tokens.list() };
  }
}

function checked({ name, roles, organizationId, expiresAt }: TokenGrant): TokenGrant {
  const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);
  if (!NAME.test(name))
    throw invalid(`${quote(name)} is not a valid token name. Use up to 128 letters, digits, spaces and _ . @ -.`);
  if (roles.length === 0 || !roles.every((role) => ROLES.includes(role)))
    throw invalid(`A token needs one or more of the roles ${ROLES.join(', ')}.`);
  if (organizationId !== undefined) assertOrganizationId(organizationId);
  const expiry = expiresAt === undefined ? undefined : parseMoment(expiresAt);
  if (expiry && !('time' in expiry && expiry.time > Date.now()))
    throw invalid('"expiresAt" must be an ISO time in the future.');
  return { name, roles: [...new Set(roles)], organizationId, expiresAt: expiry && new Date(expiry.time).toISOString() };
}
