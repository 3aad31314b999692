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
import { CatalogReader, CommandBus, isoOf, LiveCatalog, parseMoment } from '@metaledger/ledger';
import { assertOrganizationId, isMember, looksLikeCredential, membershipIn, Refusal } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import type { ReadOptions } from '@metaledger/requests';
import type { Me, TokenIssued, TokenList } from './access.replies';
import { checkedMembership } from './checked-membership';
import type { TokenGrant } from './token-info';
import { membershipAt } from './token-membership';
import { type Renewal, TokenStore } from './token-store';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@ -]{0,127}$/u;

const LONGEST_OVERLAP_S = 30 * 86_400;

const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);

@Injectable()
export class TokensService {
  constructor(
    private readonly tokens: TokenStore,
    private readonly bus: CommandBus,
    private readonly clock: Clock,
    private readonly live: LiveCatalog,
    private readonly catalogs: CatalogReader,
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

  rotate(
    caller: Caller,
    id: string,
    renewal: Renewal = {},
    { requestId }: { requestId?: string } = {},
  ): Promise<TokenIssued> {
    return this.bus.attempt(caller, 'rotateToken', { tokenId: id, requestId }, async () => {
      demand(caller, 'manage-tokens');
      const { overlapSeconds = 0 } = renewal;
      if (!Number.isInteger(overlapSeconds) || overlapSeconds < 0 || overlapSeconds > LONGEST_OVERLAP_S)
        throw invalid(`"overlapSeconds" is a whole number from 0 to ${LONGEST_OVERLAP_S}, which is 30 days.`);
      const expiresAt = checkedExpiry(renewal.expiresAt, this.clock.now());
      return this.tokens.rotate(caller.name, id, { overlapSeconds, expiresAt });
    });
  }

  revoke(caller: Caller, id: string, { requestId }: { requestId?: string } = {}): Promise<void> {
    return this.bus.attempt(caller, 'revokeToken', { tokenId: id, requestId }, async () => {
      demand(caller, 'manage-tokens');
      await this.tokens.revoke(caller.name, id);
    });
  }

  async list(caller: Caller, { at }: Pick<ReadOptions, 'at'> = {}): Promise<TokenList> {
    demand(caller, 'audit-all');
    const { index } = this.live;
    const { seq, time } = await this.catalogs.instantOf(at);
    const tokens = await this.tokens.list(time);
    const catalog = await this.catalogs.at(caller, at === undefined ? {} : { at: seq }, {
      types: [PERMISSION_SET, 'position'],
    });
    return {
      at: at === undefined ? undefined : isoOf(time),
      tokens: tokens.map((token) => ({
        ...token,
        ...membershipAt(catalog, index, token, seq),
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
  if (looksLikeCredential(name))
    throw invalid('That name looks like a credential, and the log would keep it for good.');
  if (!NAME.test(name))
    throw invalid(`${quote(name)} is not a valid token name. Use up to 128 letters, digits, spaces and _ . @ -.`);
  if ((roles.length === 0 && !isMember(grant)) || !roles.every((role) => ROLES.includes(role)))
    throw invalid(`A token needs one or more of the roles ${ROLES.join(', ')}, or "permissionSets".`);
  if (organizationId !== undefined) assertOrganizationId(organizationId);
  return {
    name,
    roles: [...new Set(roles)],
    organizationId,
    ...checkedMembership(grant),
    expiresAt: checkedExpiry(expiresAt, now),
  };
}

function checkedExpiry(expiresAt: string | undefined, now: Date): string | undefined {
  if (expiresAt === undefined) return undefined;
  const expiry = parseMoment(expiresAt);
  if ('time' in expiry && expiry.time > now.getTime()) return new Date(expiry.time).toISOString();
  throw invalid('"expiresAt" must be an ISO time in the future.');
}
