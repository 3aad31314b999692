import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { mergeMap, type Observable } from 'rxjs';
import { sha256 } from '@metaledger/catalog';
import { JsonText } from '@metaledger/common';
import { LiveCatalog } from '@metaledger/ledger';
import { tagsIn } from '../etags';
import { headerOf, isRead, requestOf, responseOf } from '../platform';
import { RequestContext } from '../request-context';
import { ReplySender } from './reply-sender';
import { RawReply, REPLY, type ReplySpec } from './returns';

let turnEnding: Promise<void> | undefined;

/** Replies to reads are sent together at the end of the event-loop turn, which saves system calls. */
const endOfTurn = (): Promise<void> =>
  (turnEnding ??= new Promise((resolve) => {
    setImmediate(() => {
      turnEnding = undefined;
      resolve();
    });
  }));

/** Sends what a route returns: as JSON, with an ETag for a read. */
@Injectable()
export class ReplyInterceptor implements NestInterceptor {
  constructor(
    private readonly reflector: Reflector,
    private readonly sender: ReplySender,
    private readonly live: LiveCatalog,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    return next.handle().pipe(mergeMap((result) => this.send(context, result)));
  }

  private async send(context: ExecutionContext, result: unknown): Promise<void> {
    const [request, response] = [requestOf(context), responseOf(context)];
    // It is noted before the wait, so that a commit which lands meanwhile is not claimed for this reply.
    const { caller } = Object.assign(RequestContext.of(request), { seq: this.live.seq });
    if (result instanceof RawReply) return this.sender.sendRaw(request, response, result);
    if (isRead(request)) await endOfTurn();

    const { status, wrapped } = this.reflector.get<Required<ReplySpec>>(REPLY, context.getHandler());
    const text = result instanceof JsonText ? result : new JsonText(JSON.stringify(result));
    const { json } = wrapped ? JsonText.of(['{"success":true,"data":', text.json, '}']) : text;
    let isUnchanged = false;
    if (isRead(request) && caller) {
      const [etag, known] = [text.etag ?? `"reply-${sha256(json).slice(-32)}"`, headerOf(request, 'if-none-match')];
      response.header('etag', etag);
      isUnchanged = known !== undefined && (known === '*' || tagsIn(known).includes(etag.slice(1, -1)));
    }
    this.sender.sendJson(request, response, isUnchanged ? { status: 304 } : { status, json });
  }
}
