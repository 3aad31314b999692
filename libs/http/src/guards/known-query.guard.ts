import { type CanActivate, type ExecutionContext, Injectable, type Type } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { MinSeqQuery } from '../dto/common.dto';
import { assertKnownKeys, keysOf } from '../dto/dto.pipes';
import { QUERY_DTO } from '../params';
import { isRead, requestOf } from '../platform';
import { RequestContext } from '../request-context';

/** Refuses a write with a query parameter that its route does not know, since ignoring it could change the meaning. */
@Injectable()
export class KnownQueryGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const request = requestOf(context);
    const { query } = RequestContext.of(request);
    if (!query || isRead(request)) return true;
    const dto = this.reflector.get<Type<object> | undefined>(QUERY_DTO, context.getHandler()) ?? MinSeqQuery;
    assertKnownKeys(query.keys(), [...keysOf(dto), ...keysOf(MinSeqQuery)], 'query');
    return true;
  }
}
