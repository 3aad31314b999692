import { Delete, Get, Inject, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { textAt } from '@metaledger/common';
import { type MetaledgerOptions, OPTIONS } from '@metaledger/core';
import { ApiErrors, CreatesOnly, MetaledgerController, Requires, Returns } from '@metaledger/http';
import { type Call, Context, PathParam, ValidBody } from '@metaledger/http/params';
import { Refusal } from '@metaledger/model';
import { TokenDto } from './access.dto';
import * as Replies from './access.replies';
import { TokensService } from './tokens.service';

@ApiTags('Access')
@MetaledgerController()
export class AccessController {
  constructor(
    private readonly tokens: TokensService,
    @Inject(OPTIONS) private readonly settings: MetaledgerOptions,
  ) {}

  @Get('me')
  @ApiOperation({ operationId: 'getMe', summary: 'Who the caller is, and what it may do' })
  @Requires('any role')
  @Returns(Replies.Me)
  me(@Context() call: Call): Replies.Me {
    return this.tokens.me(call.caller);
  }

  @Get('tokens')
  @ApiOperation({ operationId: 'listTokens', summary: 'Every token, revoked ones too' })
  @Requires('audit-all')
  @Returns(Replies.TokenList)
  list(@Context() call: Call): Promise<Replies.TokenList> {
    return this.tokens.list(call.caller);
  }

  @Post('tokens')
  @ApiOperation({ operationId: 'issueToken', summary: 'Issues a token' })
  @Requires('manage-tokens', { command: 'issueToken', targetIn: (body) => ({ tokenName: textAt(body, 'name') }) })
  @CreatesOnly()
  @Returns(Replies.TokenIssued, { status: 201 })
  @ApiErrors('RESOURCE_CONFLICT')
  issue(
    @Context() call: Call,
    @ValidBody({ name: 'front-end', roles: ['reader'] }, { required: true }) grant: TokenDto,
  ): Promise<Replies.TokenIssued> {
    if (this.settings.authenticate)
      throw new Refusal('INVALID_REQUEST', 'The host authenticates callers here, so a token would open nothing.');
    return this.tokens.issue(call.caller, grant, call.options);
  }

  @Delete('tokens/:id')
  @ApiOperation({ operationId: 'revokeToken', summary: 'Revokes a token' })
  @Requires('manage-tokens', { command: 'revokeToken' })
  @Returns(Replies.TokenRevoked)
  @ApiErrors('RESOURCE_NOT_FOUND')
  async revoke(@Context() call: Call, @PathParam('id') id: string): Promise<Replies.TokenRevoked> {
    await this.tokens.revoke(call.caller, id, call.options);
    return { success: true, id, revoked: true };
  }
}
