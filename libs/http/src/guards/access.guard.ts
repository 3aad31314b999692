import { setTimeout as sleep } from 'node:timers/promises';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { authorize, type Caller } from '@metaledger/catalog';
import { isTrial, parseJson, scopeOf } from '@metaledger/common';
import { CommandBus, type RefusedTarget } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { BodyBudget, ReadBodyPipe } from '../body/read-body.pipe';
import { headerOf, type HttpRequest, requestOf } from '../platform';
import { RequestContext } from '../request-context';
import { Authenticator } from './authenticator';
import { type Requirement, requirementOf } from './requires';

const SMALL_BODY = { bytes: 64 * 1024, described: '64 KiB' };
const BODY_WAIT_MS = 1000;

/** Authenticates, and checks the role that a route needs, before any of the body is read. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
    private readonly bus: CommandBus,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const [request, requirement] = [requestOf(context), requirementOf(this.reflector, context)];
    RequestContext.of(request).handler = context.getHandler();
    if (requirement.permission === 'no token') return true;
    const caller = this.authenticator.callerOf(request);
    return caller instanceof Promise
      ? caller.then((known) => this.admit(known, request, requirement))
      : this.admit(caller, request, requirement);
  }

  private admit(caller: Caller, request: HttpRequest, requirement: Requirement): true | Promise<never> {
    const { permission, command } = requirement;
    const known = Object.assign(RequestContext.of(request), { caller });
    const dryRun = command !== undefined && known.query?.get('dryRun') === 'true';
    const change = command === undefined ? undefined : (known.query?.get('change') ?? undefined);
    try {
      known.organizationId = scopeOf(caller, { organizationId: headerOf(request, 'x-organization-id') });
      if (permission !== 'any role' && permission !== 'no token')
        authorize(caller, permission, isTrial({ dryRun, change }));
      return true;
    } catch (refusal) {
      if (command === undefined || !(refusal instanceof Refusal)) throw refusal;
      const { requestId, organizationId } = known;
      return targetOf(request, requirement)
        .then((target) =>
          this.bus.recordRefusal(
            caller,
            command,
            { ...target, change: target.change ?? change, dryRun, requestId, organizationId },
            refusal,
          ),
        )
        .then(() => Promise.reject(refusal));
    }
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
    return parseJson(await new ReadBodyPipe(new BodyBudget()).transform({ request, limit: SMALL_BODY }));
  } catch {
    return undefined;
  }
}
