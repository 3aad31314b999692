import { setTimeout as sleep } from 'node:timers/promises';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { authorize, type Caller } from '@metaledger/catalog';
import { CommandBus, LiveCatalog, type RefusedTarget } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { isTrial, parseJson, scopeOf } from '@metaledger/requests';
import { MinSeqQuery } from '../dto/common.dto';
import { assertKnownKeys, validQuery } from '../dto/validation';
import { Authenticator } from '../exchange/authenticator';
import { headerOf, type HttpRequest, requestOf } from '../exchange/messages';
import { RequestContext } from '../exchange/request-context';
import { readBody } from '../input/read-body';
import { type Requirement, routeOf } from '../route/route';

const SMALL_BODY = { bytes: 64 * 1024, described: '64 KiB' };
const BODY_WAIT_MS = 1000;

/** The guard of every route. It authenticates and checks the role, before any of the body is read. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly bus: CommandBus,
    private readonly live: LiveCatalog,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const request = requestOf(context);
    const known = RequestContext.of(request);
    const { requirement, operationId, hasInput } = (known.route = routeOf(context.getHandler()));
    if (operationId !== undefined && !hasInput && known.query?.has('at')) assertKnownKeys(['at'], [], 'query');
    if (!requirement)
      throw new Error(`${context.getClass().name}.${context.getHandler().name} needs @Requires or @Public.`);
    return this.enforce(request, requirement);
  }

  enforce(request: HttpRequest, requirement: Requirement): boolean | Promise<boolean> {
    if (requirement.permission === 'no token') return true;
    const caller = this.authenticator.callerOf(request);
    return caller instanceof Promise
      ? caller.then((known) => this.admit(known, request, requirement))
      : this.admit(caller, request, requirement);
  }

  private admit(caller: Caller, request: HttpRequest, requirement: Requirement): boolean | Promise<boolean> {
    const { permission, command } = requirement;
    const known = RequestContext.of(request);
    const { query } = known;
    const dryRun = command !== undefined && query?.get('dryRun') === 'true';
    const change = command === undefined ? undefined : (query?.get('change') ?? undefined);
    known.caller = caller;
    try {
      known.organizationId = scopeOf(caller, { organizationId: headerOf(request, 'x-organization-id') });
      if (permission !== 'any role' && permission !== 'no token')
        authorize(caller, permission, isTrial({ dryRun, change }));
    } catch (refusal) {
      if (command === undefined || !(refusal instanceof Refusal)) throw refusal;
      const { requestId, organizationId } = known;
      return targetOf(request, requirement).then(async (target) => {
        const attempt = { ...target, change: target.change ?? change, dryRun, requestId, organizationId };
        await this.bus.recordRefusal(caller, command, attempt, refusal);
        throw refusal;
      });
    }
    // With `?minSeq=`, the request waits until this node has applied that commit, and so sees another node's write.
    return !query?.has('minSeq') || this.live.reach(validQuery(MinSeqQuery, query).minSeq ?? 0).then(() => true);
  }
}

async function targetOf(request: HttpRequest, { permission, targetIn }: Requirement): Promise<RefusedTarget> {
  const { type, name, datasource, table, id, seq, commitId, packageId, change } = request.params;
  return {
    type: permission === 'change-datasources' ? 'datasource' : type,
    name: name ?? datasource,
    packageId: packageId ?? RequestContext.of(request).query?.get('package') ?? undefined,
    tokenId: id,
    commitSeq: seq === undefined ? undefined : Number(seq),
    ...{ commitId, datasource, table, change },
    ...targetIn?.(await Promise.race([smallBodyOf(request), sleep(BODY_WAIT_MS, undefined, { ref: false })])),
  };
}

/** A caller who may not send a body cannot make the node hold a large one. */
async function smallBodyOf(request: HttpRequest): Promise<unknown> {
  try {
    return parseJson(await readBody(request, SMALL_BODY));
  } catch {
    return undefined;
  }
}
