import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Caller } from '@metaledger/catalog';
import { OPTIONS, type ServiceOptions } from '@metaledger/platform';
import { digest, sameDigest } from './digest';
import { Oidc } from './oidc';
import { idOfToken } from './token-form';
import { type Holder, TokenStore, unauthenticated } from './token-store';

export const ADMIN: Caller = { name: 'admin', roles: ['admin'], credential: { tokenId: 'bootstrap' } };

/** Says who holds an `Authorization: Bearer` header: the bootstrap admin, one of our tokens, or an OIDC subject. */
@Injectable()
export class Bearer {
  private readonly adminDigest?: string;
  private readonly oidc?: Oidc;
  /** Headers that were found genuine, to spare hashing them on each request. Revocation and expiry are still checked. */
  private readonly genuine = new LRUCache<string, Holder>({ max: 1000 });

  constructor(
    private readonly tokens: TokenStore,
    @Inject(OPTIONS) options: ServiceOptions,
  ) {
    this.adminDigest = options.adminToken === undefined ? undefined : digest(options.adminToken);
    this.oidc = options.oidc && new Oidc(options.oidc);
  }

  authenticate(authorization = ''): Caller | Promise<Caller> {
    const holder = this.genuine.get(authorization);
    if (holder) return holder();
    const token = /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
    if (token === undefined) throw unauthenticated('Send a token in the header "Authorization: Bearer".');
    const tokenDigest = digest(token);
    if (this.adminDigest !== undefined && sameDigest(this.adminDigest, tokenDigest))
      return this.remember(authorization, () => ADMIN);
    const id = idOfToken(token);
    if (id !== undefined) {
      const found = this.tokens.holderOf(id, tokenDigest);
      return found instanceof Promise ? found.then((known) => known()) : this.remember(authorization, found);
    }
    if (this.oidc && token.split('.').length === 3) return this.oidc.authenticate(token);
    throw unauthenticated('The token is not valid.');
  }

  private remember(authorization: string, holder: Holder): ReturnType<Holder> {
    this.genuine.set(authorization, holder);
    return holder();
  }
}
