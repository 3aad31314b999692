import { Delete, Get, Inject, Post } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  CreatesOnly,
  Input,
  jsonBody,
  Operation,
  PastQuery,
  type Path,
  Requires,
  Returns,
} from '@metaledger/http';
import { Refusal } from '@metaledger/model';
import { type MetaledgerOptions, OPTIONS } from '@metaledger/platform';
import { textAt } from '@metaledger/requests';
import { RenewalDto, TokenDto } from './access.dto';
import * as Replies from './access.replies';
import { TokensService } from './tokens.service';

@ApiController('Access')
export class AccessController {
  constructor(
    private readonly tokens: TokensService,
    @Inject(OPTIONS) private readonly settings: MetaledgerOptions,
  ) {}

  @Get('me')
  @Operation('getMe', 'Who the caller is, and what it may do')
  @Requires('any role')
  @Returns(Replies.Me)
  me(@Input() { caller }: Call): Replies.Me {
    return this.tokens.me(caller);
  }

  @Get('tokens')
  @Operation('listTokens', 'Every token, revoked ones too')
  @Requires('audit-all')
  @Returns(Replies.TokenList)
  list(@Input({ query: PastQuery }) { caller, request }: Call<PastQuery>): Promise<Replies.TokenList> {
    return this.tokens.list(caller, request);
  }

  @Post('tokens')
  @Operation('issueToken', 'Issues a token')
  @Requires('manage-tokens', { command: 'issueToken', targetIn: (body) => ({ tokenName: textAt(body, 'name') }) })
  @CreatesOnly()
  @Returns(Replies.TokenIssued, { status: 201 })
  @ApiErrors('RESOURCE_CONFLICT')
  issue(
    @Input({ body: jsonBody(TokenDto, { name: 'front-end', roles: ['reader'] }, { required: true }) })
    { caller, request, body: grant }: Call<unknown, TokenDto>,
  ): Promise<Replies.TokenIssued> {
    if (this.settings.authenticate)
      throw new Refusal('INVALID_REQUEST', 'The host authenticates callers here, so a token would open nothing.');
    return this.tokens.issue(caller, grant, request);
  }

  @Post('tokens/:id/rotate')
  @Operation('rotateToken', 'Gives a token a new secret, under the same name')
  @Requires('manage-tokens', { command: 'rotateToken' })
  @Returns(Replies.TokenIssued)
  @ApiErrors('RESOURCE_NOT_FOUND', 'RESOURCE_CONFLICT')
  rotate(
    @Input({ body: jsonBody(RenewalDto, { overlapSeconds: 3600 }) })
    { caller, request, body: renewal }: Call<Path<'id'>, RenewalDto>,
  ): Promise<Replies.TokenIssued> {
    return this.tokens.rotate(caller, request.id, renewal, request);
  }

  @Delete('tokens/:id')
  @Operation('revokeToken', 'Revokes a token')
  @Requires('manage-tokens', { command: 'revokeToken' })
  @Returns(Replies.TokenRevoked)
  @ApiErrors('RESOURCE_NOT_FOUND')
  async revoke(@Input() { caller, request }: Call<Path<'id'>>): Promise<Replies.TokenRevoked> {
    await this.tokens.revoke(caller, request.id, request);
    return { success: true, id: request.id, revoked: true };
  }
}
