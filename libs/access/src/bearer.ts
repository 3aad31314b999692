import type { Caller } from '@metaledger/catalog';
import { digest, sameDigest } from './digest';
import { Oidc, type OidcOptions } from './oidc';
import { idOfToken, type Tokens, unauthenticated } from './tokens';

const ADMIN: Caller = { name: 'admin', roles: ['admin'], credential: { tokenId: 'bootstrap' } };

/** Says who holds an `Authorization: Bearer` header: the bootstrap admin, one of our tokens, or an OIDC subject. */
export class Bearer {
  private readonly adminDigest?: string;
  private readonly oidc?: Oidc;

  constructor(
    private readonly tokens: Tokens,
    options: { adminToken?: string; oidc?: OidcOptions },
  ) {
    this.adminDigest = options.adminToken === undefined ? undefined : digest(options.adminToken);
    this.oidc = options.oidc && new Oidc(options.oidc);
  }

  authenticate(authorization: string | undefined): Caller | Promise<Caller> {
    const token = /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
    if (token === undefined) throw unauthenticated('Send a token in the header "Authorization: Bearer".');
    const tokenDigest = digest(token);
    if (this.adminDigest !== undefined && sameDigest(this.adminDigest, tokenDigest)) return ADMIN;
    const id = idOfToken(token);
    if (id !== undefined) return this.tokens.authenticate(id, tokenDigest);
    if (this.oidc && token.split('.').length === 3) return this.oidc.authenticate(token);
    throw unauthenticated('The token is not valid.');
  }
}
