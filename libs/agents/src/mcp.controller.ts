import { Delete, Get, Post, Req } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Refusal } from '@metaledger/catalog';
import { json, parseJson } from '@metaledger/common';
import {
  headerOf,
  type HttpRequest,
  MetaledgerController,
  MountedIf,
  RawReply,
  rawRequest,
  RequestContext,
  Requires,
  ReturnsRaw,
} from '@metaledger/http';
import { BodyBytes, type Call, Context } from '@metaledger/http/params';
import { McpService } from './mcp.service';

/** The Model Context Protocol, over Streamable HTTP. */
@ApiExcludeController()
@MountedIf(({ mcp }) => mcp === true)
@MetaledgerController('/mcp')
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
  const first = (name: string): string | undefined => headerOf(request, name)?.split(',', 1)[0]?.trim();
  const isSecure = first('x-forwarded-proto') === 'https' || 'encrypted' in rawRequest(request).socket;
  const origin = `${isSecure ? 'https' : 'http'}://${first('x-forwarded-host') ?? first('host') ?? 'localhost'}`;
  if (!URL.canParse(origin) || origin.includes('@'))
    throw new Refusal('INVALID_REQUEST', 'The Host header is not valid.');
  const passed = Object.keys(request.headers).filter((name) => name === 'accept' || name.startsWith('mcp-'));
  const headers = Object.fromEntries(passed.map((name) => [name, headerOf(request, name) ?? '']));
  return new Request(origin, { method: 'POST', headers: { ...headers, 'content-type': 'application/json' } });
}
