import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { JsonText } from '@metaledger/common';
import { sha256 } from '@metaledger/json';
import { LiveCatalog } from '@metaledger/ledger';
import { tagsIn } from '../etags';
import { headerOf, type HttpRequest, type HttpResponse, isRead, takeOver } from '../platform';
import { RequestContext } from '../request-context';
import { RequestLogger } from './request-logger';

export interface ReplySpec {
  status?: 200 | 201;
  /** Whether the reply goes inside `{success, data}`. */
  wrapped?: boolean;
}

/** A reply that writes itself, such as a stream or a page. */
export class RawReply {
  constructor(readonly write: (response: HttpResponse) => unknown) {}

  static text(contentType: string, text: string): RawReply {
    return new RawReply((response) => {
      response.header('content-type', contentType);
      response.send(text);
    });
  }

  /** A reader who leaves ends the chunks. */
  static stream(contentType: string, chunks: AsyncIterable<string | Buffer>): RawReply {
    return new RawReply((response) =>
      pipeline(chunks, takeOver(response, contentType)).catch((error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
      }),
    );
  }
}

let turnEnding: Promise<void> | undefined;

/** Replies to reads are sent together at the end of the event-loop turn, which saves system calls. */
const endOfTurn = (): Promise<void> =>
  (turnEnding ??= new Promise((resolve) => {
    setImmediate(() => {
      turnEnding = undefined;
      resolve();
    });
  }));

/** Writes a reply with the headers that all of ours have, and has the request logged. */
@Injectable()
export class ReplySender {
  constructor(
    private readonly live: LiveCatalog,
    private readonly requests: RequestLogger,
  ) {}

  /** Sends a route's result. A read gets an ETag, and 304 if the caller has it already. */
  async send(
    request: HttpRequest,
    response: HttpResponse,
    result: unknown,
    { status = 200, wrapped }: ReplySpec = {},
  ): Promise<void> {
    const context = RequestContext.of(request);
    // It is noted before the wait, so that a commit which lands meanwhile is not claimed for this reply.
    context.seq = this.live.seq;
    if (result instanceof RawReply) {
      this.begin(context, response, status);
      this.requests.log(request, status);
      await result.write(response);
      return;
    }
    const text = result instanceof JsonText ? result : new JsonText(JSON.stringify(result));
    const { json } = wrapped ? JsonText.of(['{"success":true,"data":', text.json, '}']) : text;
    let isKnown = false;
    if (isRead(request) && context.caller) {
      const [etag, known] = [text.etag ?? `"reply-${sha256(json).slice(-32)}"`, headerOf(request, 'if-none-match')];
      response.header('etag', etag);
      isKnown = known !== undefined && (known === '*' || tagsIn(known).includes(etag.slice(1, -1)));
      await endOfTurn();
    }
    this.sendJson(request, response, isKnown ? { status: 304 } : { status, json });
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
