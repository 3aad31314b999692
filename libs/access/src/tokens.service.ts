import { Injectable } from '@nestjs/common';
import {
  boundTo,
  type Caller,
  Catalog,
  demand,
  may,
  PERMISSION_SET,
  PERMISSIONS,
  type Role,
  ROLES,
  setInForce,
} from '@metaledger/catalog';
import { didYouMean, quote } from '@metaledger/json';
import { CommandBus, LiveCatalog, parseMoment } from '@metaledger/ledger';
import { assertOrganizationId, isMember, looksLikeCredential, membershipIn, Refusal } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import type { Me, TokenIssued, TokenList } from './access.replies';
import { checkedMembership } from './checked-membership';
import { membershipAt } from './token-membership';
import { type TokenGrant, TokenStore } from './token-store';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@ -]{0,127}$/u;

@Injectable()
export class TokensService {
  constructor(
    private readonly tokens: TokenStore,
    private readonly bus: CommandBus,
    private readonly clock: Clock,
    private readonly live: LiveCatalog,
  ) {}

  me(caller: Caller): Me {
    const { name, roles } = caller;
    return {
      name,
      roles: [...roles],
      organizationId: boundTo(caller),
      ...(isMember(caller) && membershipIn(caller)),
      permissions: PERMISSIONS.filter((permission) => may(caller, permission)),
    };
  }

  issue(caller: Caller, grant: AskedGrant, { requestId }: { requestId?: string } = {}): Promise<TokenIssued> {
    return this.bus.attempt(caller, 'issueToken', { tokenName: grant.name, requestId }, async () => {
      demand(caller, 'manage-tokens');
      const issued = await this.tokens.issue(caller.name, checked(grant, this.clock.now()));
      const warnings = unknownSets(this.live.catalog, grant);
      return { ...issued, ...(warnings.length > 0 && { warnings }) };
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
    const { catalog, index } = this.live;
    const tokens = await this.tokens.list();
    return {
      tokens: tokens.map((token) => ({
        ...token,
        ...membershipAt(catalog, index, token),
        namedAt: undefined,
        setOwners: undefined,
      })),
    };
  }
}

type AskedGrant = Omit<TokenGrant, 'roles'> & { roles?: Role[] };

/** A token may be issued ahead of its sets, so this only warns. */
function unknownSets(catalog: Catalog, { permissionSets, organizationId }: AskedGrant): string[] {
  return (permissionSets ?? [])
    .filter((name) => !setInForce(catalog, name, organizationId))
    .map(
      (name) =>
        `No permission set ${quote(name)} is served.${didYouMean(name, catalog.names(PERMISSION_SET, organizationId))}`,
    );
}

function checked(grant: AskedGrant, now: Date): TokenGrant {
  const { name, roles = [], organizationId, expiresAt } = grant;
  const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);
  if (looksLikeCredential(name))
    throw invalid('That name looks like a credential, and the log would keep it for good.');
  if (!NAME.test(name))
    throw invalid(`${quote(name)} is not a valid token name. Use up to 128 letters, digits, spaces and _ . @ -.`);
  if ((roles.length === 0 && !isMember(grant)) || !roles.every((role) => ROLES.includes(role)))
    throw invalid(`A token needs one or more of the roles ${ROLES.join(', ')}, or "permissionSets".`);
  if (organizationId !== undefined) assertOrganizationId(organizationId);
  const expiry = expiresAt === undefined ? undefined : parseMoment(expiresAt);
  if (expiry && !('time' in expiry && expiry.time > now.getTime()))
    throw invalid('"expiresAt" must be an ISO time in the future.');
  return {
    name,
    roles: [...new Set(roles)],
    organizationId,
    ...checkedMembership(grant),
    expiresAt: expiry && new Date(expiry.time).toISOString(),
  };
}
