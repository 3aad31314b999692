import { Refusal, type Role, ROLES } from '@metaledger/catalog';
import { Replies, textAt } from '@metaledger/service';
import { Inject } from '@nestjs/common';
import { z } from 'zod';
import { ApiController, Routes } from '../http/api-controller';
import { Authenticator } from '../http/authenticator';
import { Text, Texts } from '../http/dto';
import { type Call, Route } from '../http/route';

class TokenBody {
  @Text('The actor of whatever the token does. It is never used twice', { required: true }) name!: string;
  @Texts('What the token may do', { required: true, among: ROLES }) roles!: Role[];
  @Text('Binds the token to one organization') organizationId?: string;
  @Text('An ISO time') expiresAt?: string;
}

const Revoked = z.object({ success: z.boolean(), id: z.string(), revoked: z.boolean() });

@ApiController()
export class AccessController extends Routes {
  @Inject(Authenticator) private readonly authenticator!: Authenticator;

  @Route({
    method: 'GET',
    path: 'me',
    id: 'getMe',
    summary: 'Who the caller is, and what it may do',
    needs: 'a caller',
    reply: Replies.Me,
  })
  me({ caller }: Call): Replies.Me {
    return this.service.tokens.me(caller);
  }

  @Route({
    method: 'GET',
    path: 'tokens',
    id: 'listTokens',
    summary: 'Every token, revoked ones too',
    needs: 'audit-all',
    reply: Replies.TokenList,
  })
  list({ caller }: Call): Promise<Replies.TokenList> {
    return this.service.tokens.list(caller);
  }

  @Route({
    method: 'POST',
    path: 'tokens',
    id: 'issueToken',
    summary: 'Issues a token',
    needs: 'manage-tokens',
    command: 'issueToken',
    body: TokenBody,
    creates: true,
    targetIn: (body) => ({ tokenName: textAt(body, 'name') }),
    reply: Replies.TokenIssued,
    status: 201,
    errors: ['RESOURCE_CONFLICT'],
  })
  issue({ caller, options, body }: Call<never, object, TokenBody>): Promise<Replies.TokenIssued> {
    if (!this.authenticator.usesTokens)
      throw new Refusal('INVALID_REQUEST', 'The host authenticates callers here, so a token would open nothing.');
    return this.service.tokens.issue(caller, body, options);
  }

  @Route({
    method: 'DELETE',
    path: 'tokens/:id',
    id: 'revokeToken',
    summary: 'Revokes a token',
    needs: 'manage-tokens',
    command: 'revokeToken',
    reply: Revoked,
    errors: ['RESOURCE_NOT_FOUND'],
  })
  async revoke({ caller, options, params: { id } }: Call<'id'>): Promise<z.infer<typeof Revoked>> {
    await this.service.tokens.revoke(caller, id, options);
    return { success: true, id, revoked: true };
  }
}
