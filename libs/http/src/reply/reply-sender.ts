import { Injectable } from '@nestjs/common';
import { sha256 } from '@metaledger/json';
import { LiveCatalog } from '@metaledger/ledger';
import { JsonText } from '@metaledger/requests';
import { tagsIn } from '../exchange/etags';
import { headerOf, type HttpRequest, type HttpResponse, isRead } from '../exchange/messages';
import { RequestContext } from '../exchange/request-context';
import { RawReply } from './raw-reply';
import { RequestLogger } from './request-logger';

/** Writes a reply with the headers that all of ours have, and has the request logged. */
@Injectable()
export class ReplySender {
  constructor(
    private readonly live: LiveCatalog,
    private readonly requests: RequestLogger,
  ) {}

  /** Sends a route's result. A read gets an ETag, and 304 if the caller has it already. */
  send(response: HttpResponse, result: unknown): unknown {
    const request = response.request as HttpRequest;
    const context = RequestContext.of(request);
    const { status = 200, wrapped } = context.route?.reply ?? {};
    // It is noted before the wait, so that a commit which lands meanwhile is not claimed for this reply.
    context.seq = this.live.seq;
    if (result instanceof RawReply) {
      this.begin(context, response, status);
      this.requests.log(request, status);
      return result.write(response);
    }
    const text = result instanceof JsonText ? result : new JsonText(JSON.stringify(result));
    const { json } = wrapped ? JsonText.of(['{"success":true,"data":', text.json, '}']) : text;
    if (!isRead(request) || !context.caller) {
      if (text.etag) response.header('etag', text.etag);
      this.sendJson(request, response, { status, json });
      return undefined;
    }
    const etag = text.etag ?? `"reply-${sha256(json).slice(-32)}"`;
    const known = headerOf(request, 'if-none-match');
    const isKnown = known !== undefined && (known === '*' || tagsIn(known).includes(etag.slice(1, -1)));
    response.header('etag', etag);
    // Replies to reads leave together at the end of the event loop's turn, which saves system calls.
    return void setImmediate(() => this.sendJson(request, response, isKnown ? { status: 304 } : { status, json }));
  }

  sendJson(
    request: HttpRequest,
    response: HttpResponse,
    reply: { status: number; json?: string | Buffer; code?: string },
  ): void {
    this.begin(RequestContext.of(request), response, reply.status);
    if (reply.json !== undefined) response.header('content-type', 'application/json; charset=utf-8');
    response.send(reply.json);
    this.requests.log(request, reply.status, reply.code);
  }

  private begin(context: RequestContext, response: HttpResponse, status: number): void {
    context.markAnswered();
    response.status(status);
    response.header('x-request-id', context.requestId);
    response.header('x-content-type-options', 'nosniff');
    response.header('cache-control', 'private, no-cache');
    if (!context.caller) return;
    response.header('metaledger-seq', String(context.seq ?? this.live.seq));
    // A caller who keeps replies learns from this that they may hold what has been erased since.
    const erasure = this.live.index.erasures.all.at(-1);
    if (erasure) response.header('metaledger-erasure', String(erasure.seq));
  }
}
