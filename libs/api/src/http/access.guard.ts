import { setTimeout as sleep } from 'node:timers/promises';
import { assertOrganizationId, type Caller, demandOrRehearse, organizationFor, Refusal } from '@metaledger/catalog';
import type { Target } from '@metaledger/ledger';
import { MetaledgerService, parseJson } from '@metaledger/service';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Authenticator } from './authenticator';
import { BodyReader } from './body-reader';
import { Exchange } from './exchange';
import { headerOf, type HttpRequest } from './platform';
import { type RouteSpec, specOf } from './route';

const SMALL_BODY = { bytes: 64 * 1024, described: '64 KiB' };
const BODY_WAIT_MS = 1000;

/** Authenticates, and checks the role that a route needs, before any of the body is read. */
@Injectable()
export class AccessGuard implements CanActivate {
  private readonly specs = new Map<object, RouteSpec | undefined>();

  constructor(
    private readonly authenticator: Authenticator,
    private readonly service: MetaledgerService,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const handler = context.getHandler();
    if (!this.specs.has(handler)) this.specs.set(handler, specOf(handler));
    const spec = this.specs.get(handler);
    if (!spec) return false;
    const request = context.getArgByIndex<HttpRequest>(0);
    Exchange.of(request).operation = spec.id;
    if (spec.needs === 'nothing') return true;
    const caller = this.authenticator.callerOf(request);
    return caller instanceof Promise
      ? caller.then((known) => this.admit(known, request, spec))
      : this.admit(caller, request, spec);
  }

  private admit(caller: Caller, request: HttpRequest, spec: RouteSpec): true | Promise<never> {
    const { needs, command } = spec;
    const exchange = Exchange.of(request);
    exchange.caller = caller;
    const dryRun = command !== undefined && exchange.query?.get('dryRun') === 'true';
    try {
      const organizationId = organizationFor(caller, headerOf(request, 'x-organization-id'));
      if (organizationId !== undefined) assertOrganizationId(organizationId);
      exchange.organizationId = organizationId;
      if (needs !== 'a caller' && needs !== 'nothing') demandOrRehearse(caller, needs, dryRun);
      return true;
    } catch (refusal) {
      if (command === undefined || !(refusal instanceof Refusal)) throw refusal;
      const { requestId, organizationId } = exchange;
      return targetOf(request, spec)
        .then((target) =>
          this.service.recordRefusal(caller, command, { ...target, dryRun, requestId, organizationId }, refusal),
        )
        .then(() => Promise.reject(refusal));
    }
  }
}

async function targetOf(request: HttpRequest, { needs, targetIn }: RouteSpec): Promise<Target> {
  const { type, name, datasource, table, id, seq, commitId, packageId } = request.params;
  return {
    type: needs === 'change-datasources' ? 'datasource' : type,
    name: name ?? datasource,
    packageId: packageId ?? Exchange.of(request).query?.get('package') ?? undefined,
    tokenId: id,
    commitSeq: seq === undefined ? undefined : Number(seq),
    ...{ commitId, datasource, table },
    ...targetIn?.(await Promise.race([smallBodyOf(request), sleep(BODY_WAIT_MS, undefined, { ref: false })])),
  };
}

/** A caller who may not send a body cannot make the node hold a large one. */
async function smallBodyOf(request: HttpRequest): Promise<unknown> {
  try {
    return parseJson(await new BodyReader().read(request, SMALL_BODY, () => undefined));
  } catch {
    return undefined;
  }
}
