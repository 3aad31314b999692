import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { type Caller, Catalog, type Role } from '@metaledger/catalog';
import { EVENT_LOG, type EventLog, HashChainedStream, NewerFormat } from '@metaledger/event-log';
import { quote } from '@metaledger/json';
import { HistoryIndex, LiveCatalog } from '@metaledger/ledger';
import { isMember, type Membership, Refusal } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import { digest, sameDigest } from './digest';
import { membershipAt, type Naming, namingOf } from './token-membership';

export interface TokenGrant extends Membership {
  name: string;
  roles: Role[];
  organizationId?: string;
  expiresAt?: string;
}

export interface TokenInfo extends TokenGrant, Naming {
  id: string;
  issuedBy: string;
  issuedAt: string;
  revokedBy?: string;
  revokedAt?: string;
}

export type Holder = () => Caller | Promise<Caller>;

interface Written {
  actor: string;
  events: (
    | ({ event: 'TokenIssued'; id: string; secretHash: string } & TokenGrant & Naming)
    | { event: 'TokenRevoked'; id: string }
  )[];
}

/** `admin` is the bootstrap token, and `system` is the service itself. */
const RESERVED_NAMES = ['admin', 'system'];

export const unauthenticated = (reason: string): Refusal => new Refusal('UNAUTHENTICATED', reason);

/** A token's holder, with its sets and positions as they are named in a catalog. */
export function callerOf(token: TokenInfo, catalog: Catalog, index: HistoryIndex, seq?: number): Caller {
  const { id: tokenId, name, roles, organizationId } = token;
  return { name, roles, organizationId, credential: { tokenId }, ...membershipAt(catalog, index, token, seq) };
}

/** Why a token no longer opens anything, if that is so. */
export function lapseOf({ revokedAt, expiresAt }: TokenInfo, now: number): string | undefined {
  if (revokedAt !== undefined) return `The token was revoked at ${revokedAt}.`;
  return expiresAt !== undefined && Date.parse(expiresAt) <= now ? `The token expired at ${expiresAt}.` : undefined;
}

/** Tokens are events in a stream of their own, so that every node agrees on them. */
@Injectable()
export class TokenStore {
  readonly stream: HashChainedStream<Written>;
  private readonly byId = new Map<string, { info: TokenInfo; secretHash: string; caller: Caller }>();

  constructor(
    @Inject(EVENT_LOG) log: EventLog,
    private readonly clock: Clock,
    private readonly live: LiveCatalog,
  ) {
    this.stream = new HashChainedStream<Written>(log, clock, 'tokens', (entries) => {
      for (const { header } of entries) for (const event of header.events) this.evolve(event, header.actor, header.ts);
    });
  }

  async issue(actor: string, grant: TokenGrant): Promise<{ id: string; token: string }> {
    const id = randomBytes(8).toString('hex');
    const token = `ml_${id}_${randomBytes(32).toString('base64url')}`;
    if (isMember(grant)) await this.live.sync();
    const naming = isMember(grant) && namingOf(this.live.catalog, this.live.seq, grant);
    await this.stream.write(() => {
      // A name stays taken after revocation, so that history never confuses two holders.
      const taken = [...RESERVED_NAMES, ...[...this.byId.values()].map(({ info }) => info.name)];
      if (taken.includes(grant.name))
        throw new Refusal(
          'RESOURCE_CONFLICT',
          `The token name ${quote(grant.name)} is taken. A name is never used twice.`,
        );
      return { actor, events: [{ event: 'TokenIssued', id, ...grant, ...naming, secretHash: digest(token) }] };
    });
    return { id, token };
  }

  revoke(actor: string, id: string): Promise<void> {
    return this.stream.write(() => {
      const known = this.byId.get(id);
      if (!known) throw new Refusal('RESOURCE_NOT_FOUND', 'There is no token with that id.');
      return known.info.revokedAt === undefined ? { actor, events: [{ event: 'TokenRevoked', id }] } : undefined;
    });
  }

  async list(): Promise<TokenInfo[]> {
    await this.stream.sync();
    return [...this.byId.values()].map(({ info }) => structuredClone(info));
  }

  /**
   * Checks a token's secret, and gives a way to ask who holds it, which fails once it is revoked or has expired.
   * A token that this node does not know may have been issued by another a moment ago. Only that case waits.
   */
  holderOf(id: string, tokenDigest: string): Holder | Promise<Holder> {
    return this.byId.has(id) ? this.check(id, tokenDigest) : this.stream.sync().then(() => this.check(id, tokenDigest));
  }

  private check(id: string, tokenDigest: string): Holder {
    const known = this.byId.get(id);
    if (!known || !sameDigest(known.secretHash, tokenDigest)) throw unauthenticated('The token is not valid.');
    return () => {
      const lapse = lapseOf(known.info, this.clock.now().getTime());
      if (lapse !== undefined) throw unauthenticated(lapse);
      const { namedAt } = known.info;
      if (namedAt === undefined) return known.caller;
      const present = (): Caller => callerOf(known.info, this.live.catalog, this.live.index);
      return this.live.seq >= namedAt ? present() : this.live.reach(namedAt).then(present);
    };
  }

  private evolve(event: Written['events'][number], actor: string, ts: string): void {
    switch (event.event) {
      case 'TokenIssued': {
        const {
          id,
          name,
          roles,
          organizationId,
          expiresAt,
          permissionSets,
          positions,
          attributes,
          namedAt,
          setOwners,
        } = event;
        const membership = namedAt !== undefined && { permissionSets, positions, attributes, namedAt, setOwners };
        const info = { id, name, roles, organizationId, expiresAt, ...membership, issuedBy: actor, issuedAt: ts };
        this.byId.set(id, {
          info,
          secretHash: event.secretHash,
          caller: { name, roles, organizationId, credential: { tokenId: id } },
        });
        return;
      }
      case 'TokenRevoked':
        Object.assign(this.byId.get(event.id)?.info ?? {}, { revokedBy: actor, revokedAt: ts });
        return;
      default:
        throw new NewerFormat('an unknown token event');
    }
  }
}
