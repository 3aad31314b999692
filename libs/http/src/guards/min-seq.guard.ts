import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { LiveCatalog } from '@metaledger/ledger';
import { MinSeqQuery } from '../dto/common.dto';
import { QueryPipe } from '../dto/dto.pipes';
import { requestOf } from '../platform';
import { RequestContext } from '../request-context';

/** With `?minSeq=`, holds a request until this node has applied that commit, so that it sees another node's write. */
@Injectable()
export class MinSeqGuard implements CanActivate {
  private readonly pipe = new QueryPipe(MinSeqQuery);

  constructor(private readonly live: LiveCatalog) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const { query, caller } = RequestContext.of(requestOf(context));
    if (!caller || !query?.has('minSeq')) return true;
    return this.live.reach(this.pipe.transform(query).minSeq ?? 0).then(() => true);
  }
}
