import { Controller, Delete, Get, Post, Req, UseGuards } from '@nestjs/common';
import { bytesBody, type Call, headerOf, type HttpRequest, Input, Public, RawReply } from '@metaledger/http';
import { json, parseJson } from '@metaledger/requests';
import { McpGuard } from './mcp.guard';
import { McpService } from './mcp.service';
import { ownOriginOf } from './own-origin';

/** The Model Context Protocol, over Streamable HTTP. Its routes are public only to the shared guard: `McpGuard` authenticates. */
@Controller('/mcp')
@UseGuards(McpGuard)
export class McpController {
  constructor(private readonly mcp: McpService) {}

  @Post()
  @Public()
  async answer(
    @Input({ body: bytesBody(json, 'item', {}) })
    { caller, request: { organizationId, requestId = '' }, body }: Call<unknown, Buffer>,
    @Req() http: HttpRequest,
  ): Promise<RawReply> {
    const answer = await this.mcp.answer(caller, { organizationId, requestId }, asWebRequest(http), parseJson(body));
    const text = await answer.text();
    return new RawReply((response) => {
      response.status(answer.status);
      response.header('content-type', answer.headers.get('content-type') ?? 'text/plain');
      response.send(text);
    });
  }

  @Get()
  @Public()
  listen(): RawReply {
    return ONLY_POST;
  }

  @Delete()
  @Public()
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
