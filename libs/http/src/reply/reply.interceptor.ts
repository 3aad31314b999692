import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { mergeMap, type Observable } from 'rxjs';
import { requestOf, responseOf } from '../platform';
import { ReplySender, type ReplySpec } from './reply-sender';

export const REPLY = Symbol('reply');

/** Sends what a route's method returns. Nest would let the host's interceptors change it first. */
@Injectable()
export class ReplyInterceptor implements NestInterceptor {
  constructor(
    private readonly reflector: Reflector,
    private readonly sender: ReplySender,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const spec = this.reflector.get<ReplySpec>(REPLY, context.getHandler());
    return next
      .handle()
      .pipe(mergeMap((result) => this.sender.send(requestOf(context), responseOf(context), result, spec)));
  }
}
