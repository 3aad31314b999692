import type { IncomingMessage, ServerResponse } from 'node:http';
import { Controller, Req, RequestMapping, RequestMethod, Res, type Type, VERSION_NEUTRAL } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { type HttpRequest, type HttpResponse, RequestContext, takeOver } from '@metaledger/http';
import { EmbeddedNode } from './embedded-node';
import { restoreContentType } from './host-parsers';

export const METHODS = ['GET', 'PUT', 'POST', 'PATCH', 'DELETE'] as const;

/**
 * A controller of the host that passes on the requests of one method. The host's middleware and guards run before it.
 * It takes no piped parameter and sends its own reply, so the host's pipes, interceptors and filters change nothing.
 * Its paths depend on options that may come asynchronously, so `open` gives them to it once the node has started.
 */
export function doorwayFor(method: (typeof METHODS)[number]): { controller: Type; open: (node: EmbeddedNode) => void } {
  @ApiExcludeController()
  @Controller({ version: VERSION_NEUTRAL })
  class MetaledgerController {
    constructor(private readonly node: EmbeddedNode) {}

    pass(
      @Req() request: HttpRequest | IncomingMessage,
      @Res() response: HttpResponse | ServerResponse,
    ): Promise<unknown> {
      restoreContentType(request.headers);
      const raw = 'raw' in request ? request.raw : request;
      RequestContext.of({ raw }).hostRequest = request;
      return this.node.answer(raw, 'hijack' in response ? takeOver(response) : response);
    }
  }

  const { prototype } = MetaledgerController;
  const open = (node: EmbeddedNode): void => {
    const route = RequestMapping({ path: node.pathsOf(method), method: RequestMethod[method] });
    route(prototype, 'pass', Object.getOwnPropertyDescriptor(prototype, 'pass') ?? {});
  };
  return { controller: MetaledgerController, open };
}
