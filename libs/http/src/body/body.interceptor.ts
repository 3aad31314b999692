import { applyDecorators, Injectable, SetMetadata, UseInterceptors } from '@nestjs/common';
import type { CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { finalize, type Observable } from 'rxjs';
import { ApiErrors } from '../openapi';
import { requestOf } from '../platform';
import { RequestContext } from '../request-context';
import { type BodyLimit, BodyReader } from './body-reader';

const BODY_LIMIT = Symbol('body limit');

export const ReadsBody = (limit: BodyLimit): MethodDecorator =>
  applyDecorators(SetMetadata(BODY_LIMIT, limit), UseInterceptors(BodyInterceptor), ApiErrors('PAYLOAD_TOO_LARGE'));

/** Reads a route's body once its guards have passed, and counts it against the budget until the route has answered. */
@Injectable()
class BodyInterceptor implements NestInterceptor {
  constructor(
    private readonly reflector: Reflector,
    private readonly reader: BodyReader,
  ) {}

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const request = requestOf(context);
    const body = await this.reader.read(request, this.reflector.get(BODY_LIMIT, context.getHandler()));
    RequestContext.of(request).body = body;
    return next.handle().pipe(finalize(() => this.reader.release(body)));
  }
}
