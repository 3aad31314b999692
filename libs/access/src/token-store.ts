import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { type Caller, Catalog } from '@metaledger/catalog';
import { EVENT_LOG, type EventLog, HashChainedStream, NewerFormat } from '@metaledger/event-log';
import { quote } from '@metaledger/json';
import { HistoryIndex, LiveCatalog } from '@metaledger/ledger';
import { isMember, Refusal } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import { digest, sameDigest } from './digest';
import { lapseOf, tokenAt, type TokenGrant, type TokenInfo } from './token-info';
import { membershipAt, type Naming, namingOf } from './token-membership';

export type Holder = () => Caller | Promise<Caller>;

interface Written {
  actor: string;
  events: (
    | ({ event: 'TokenIssued'; id: string; secretHash: string } & TokenGrant & Naming)
    | { event: 'TokenRotated'; id: string; secretHash: string; expiresAt?: string; overlapUntil?: string }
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

/** One secret of a token. A rotation ends it. */
interface Secret {
  hash: string;
  endsAt: number;
}

export interface Renewal {
  /** For how long the present secret goes on working. */
  overlapSeconds?: number;
  /** By default the token keeps its expiry. */
  expiresAt?: string;
}

const newSecret = (id: string): string => `ml_${id}_${randomBytes(32).toString('base64url')}`;

/** Tokens are events in a stream of their own, so that every node agrees on them. */
@Injectable()
export class TokenStore {
  readonly stream: HashChainedStream<Written>;
  private readonly byId = new Map<string, { info: TokenInfo; secrets: Secret[]; caller: Caller }>();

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
    const token = newSecret(id);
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

  /** Gives a token a new secret. It stays the same actor, with the same id and rights. */
  async rotate(
    actor: string,
    id: string,
    { overlapSeconds = 0, ...renewal }: Renewal,
  ): Promise<{ id: string; token: string }> {
    const token = newSecret(id);
    await this.stream.write(() => {
      const now = this.clock.now().getTime();
      const info = this.require(id);
      const { expiresAt = info.expiresAt } = renewal;
      const lapse = lapseOf({ ...info, expiresAt }, now);
      if (lapse !== undefined)
        throw new Refusal(
          'RESOURCE_CONFLICT',
          `${lapse} ${info.revokedAt === undefined ? 'Give a new "expiresAt".' : 'Issue another.'}`,
        );
      const overlapUntil = overlapSeconds > 0 ? new Date(now + overlapSeconds * 1000).toISOString() : undefined;
      return { actor, events: [{ event: 'TokenRotated', id, secretHash: digest(token), expiresAt, overlapUntil }] };
    });
    return { id, token };
  }

  revoke(actor: string, id: string): Promise<void> {
    return this.stream.write(() =>
      this.require(id).revokedAt === undefined ? { actor, events: [{ event: 'TokenRevoked', id }] } : undefined,
    );
  }

  /** The tokens as they were at a time, which by default is now. */
  async list(time = Infinity): Promise<TokenInfo[]> {
    await this.stream.sync();
    return [...this.byId.values()].flatMap(({ info }) => structuredClone(tokenAt(info, time)) ?? []);
  }

  /**
   * Checks a token's secret, and gives a way to ask who holds it, which fails once it is revoked or has expired.
   * A secret that this node does not know may have been made by another a moment ago. Only that case waits.
   */
  holderOf(id: string, tokenDigest: string): Holder | Promise<Holder> {
    return this.secretOf(id, tokenDigest)
      ? this.check(id, tokenDigest)
      : this.stream.sync().then(() => this.check(id, tokenDigest));
  }

  private require(id: string): TokenInfo {
    const known = this.byId.get(id);
    if (!known) throw new Refusal('RESOURCE_NOT_FOUND', 'There is no token with that id.');
    return known.info;
  }

  private secretOf(id: string, tokenDigest: string): Secret | undefined {
    return this.byId.get(id)?.secrets.findLast(({ hash }) => sameDigest(hash, tokenDigest));
  }

  private check(id: string, tokenDigest: string): Holder {
    const [known, secret] = [this.byId.get(id), this.secretOf(id, tokenDigest)];
    if (!known || !secret) throw unauthenticated('The token is not valid.');
    return () => {
      const now = this.clock.now().getTime();
      const lapse = lapseOf(known.info, now);
      if (lapse !== undefined) throw unauthenticated(lapse);
      if (secret.endsAt <= now) throw unauthenticated('The token was rotated, and has another secret now.');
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
          secrets: [{ hash: event.secretHash, endsAt: Infinity }],
          caller: { name, roles, organizationId, credential: { tokenId: id } },
        });
        return;
      }
      case 'TokenRotated': {
        const { info, secrets } = this.byId.get(event.id) ?? {};
        if (!info || !secrets) return;
        const { expiresAt, overlapUntil } = event;
        // A later expiry is for the new secret alone.
        const ends = [
          overlapUntil === undefined ? 0 : Date.parse(overlapUntil),
          info.expiresAt === undefined ? Infinity : Date.parse(info.expiresAt),
        ];
        for (const secret of secrets) secret.endsAt = Math.min(secret.endsAt, ...ends);
        secrets.push({ hash: event.secretHash, endsAt: Infinity });
        (info.rotations ??= []).push({
          rotatedBy: actor,
          rotatedAt: ts,
          overlapUntil,
          formerExpiresAt: info.expiresAt,
        });
        info.expiresAt = expiresAt;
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
