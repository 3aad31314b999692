import { Delete, Get, Post, Req, UseGuards } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { json, parseJson } from '@metaledger/common';
import {
  headerOf,
  type HttpRequest,
  MetaledgerController,
  MountedIf,
  RawReply,
  RequestContext,
  Requires,
  ReturnsRaw,
} from '@metaledger/http';
import { BodyBytes, type Call, Context } from '@metaledger/http/params';
import { McpGuard } from './mcp.guard';
import { McpService } from './mcp.service';
import { ownOriginOf } from './own-origin';

/** The Model Context Protocol, over Streamable HTTP. */
@ApiExcludeController()
@MountedIf(({ mcp }) => mcp === true)
@MetaledgerController('/mcp')
@UseGuards(McpGuard) // Decorators apply from the bottom up, so it runs before authentication.
export class McpController {
  constructor(private readonly mcp: McpService) {}

  @Post()
  @Requires('read')
  @ReturnsRaw('application/json')
  async answer(
    @Context() { caller, options: { organizationId } }: Call,
    @BodyBytes(json, 'item', {}) body: Buffer,
    @Req() request: HttpRequest,
  ): Promise<RawReply> {
    const scope = { organizationId, requestId: RequestContext.of(request).requestId };
    const answer = await this.mcp.answer(caller, scope, asWebRequest(request), parseJson(body));
    const text = await answer.text();
    return new RawReply((response) => {
      response.status(answer.status);
      response.header('content-type', answer.headers.get('content-type') ?? 'text/plain');
      response.send(text);
    });
  }

  @Get()
  @Requires('read')
  @ReturnsRaw('text/plain')
  listen(): RawReply {
    return ONLY_POST;
  }

  @Delete()
  @Requires('read')
  @ReturnsRaw('text/plain')
  leave(): RawReply {
    return ONLY_POST;
  }
}

/** This is how a client learns that the server has no stream and no session. */
const ONLY_POST = new RawReply((response) => {
  response.status(405);
  response.header('allow', 'POST');
  response.send();
});

/** Its address is the one that the agent used, which is also where its user will find the console. */
function asWebRequest(request: HttpRequest): Request {
  const passed = Object.keys(request.headers).filter((name) => name === 'accept' || name.startsWith('mcp-'));
  const headers = Object.fromEntries(passed.map((name) => [name, headerOf(request, name) ?? '']));
  return new Request(ownOriginOf(request), {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
  });
}
