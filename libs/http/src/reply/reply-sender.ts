import { Injectable } from '@nestjs/common';
import { LiveCatalog } from '@metaledger/ledger';
import type { HttpRequest, HttpResponse } from '../platform';
import { RequestContext } from '../request-context';
import { RequestLogger } from './request-logger';
import type { RawReply } from './returns';

/** Writes a reply with the headers that all of ours have, and has the request logged. */
@Injectable()
export class ReplySender {
  constructor(
    private readonly live: LiveCatalog,
    private readonly requests: RequestLogger,
  ) {}

  sendJson(
    request: HttpRequest,
    response: HttpResponse,
    reply: { status: number; json?: string | Buffer; code?: string },
  ): void {
    this.begin(request, response, reply.status);
    if (reply.json !== undefined) response.header('content-type', 'application/json; charset=utf-8');
    response.send(reply.json);
    this.requests.log(request, reply.status, reply.code);
  }

  async sendRaw(request: HttpRequest, response: HttpResponse, reply: RawReply): Promise<void> {
    this.begin(request, response, 200);
    this.requests.log(request, 200);
    await reply.write(response);
  }

  private begin(request: HttpRequest, response: HttpResponse, status: number): void {
    const { requestId, caller, seq = this.live.seq } = RequestContext.of(request);
    response.status(status);
    response.header('x-request-id', requestId);
    response.header('x-content-type-options', 'nosniff');
    response.header('cache-control', 'private, no-cache');
    if (caller) response.header('metaledger-seq', String(seq));
  }
}
