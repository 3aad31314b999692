import { type CanActivate, type ExecutionContext, Injectable, type Type } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { MinSeqQuery } from '../dto/common.dto';
import { assertKnownKeys, keysOf } from '../dto/dto.pipes';
import { QUERY_DTO } from '../params';
import { isRead, requestOf } from '../platform';
import { RequestContext } from '../request-context';

/** Marks a route that takes any query parameter. */
export const OPEN_QUERY = Symbol('open query');

/**
 * Refuses a write with a query parameter that its route does not know, since ignoring it could change the meaning.
 * Of a read's, that holds only for `change`.
 */
@Injectable()
export class KnownQueryGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const request = requestOf(context);
    const { query } = RequestContext.of(request);
    if (!query || (isRead(request) && !query.has('change'))) return true;
    const dto = this.reflector.get<Type<object> | undefined>(QUERY_DTO, context.getHandler()) ?? MinSeqQuery;
    const known = [...keysOf(dto), ...keysOf(MinSeqQuery)];
    if (!isRead(request)) assertKnownKeys(query.keys(), known, 'query');
    else if (RequestContext.of(request).caller && !this.reflector.get(OPEN_QUERY, context.getHandler()))
      assertKnownKeys(['change'], known, 'query');
    return true;
  }
}
