import { assertOrganizationId, type Caller, demandOrRehearse, organizationFor, Refusal } from '@metaledger/catalog';
import { MetaledgerService } from '@metaledger/service';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Authenticator } from './authenticator';
import { Exchange } from './exchange';
import { headerOf, type HttpRequest } from './platform';
import { type RouteSpec, specOf } from './route';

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

  private admit(caller: Caller, request: HttpRequest, { needs, command }: RouteSpec): true | Promise<never> {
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
      const { type = needs === 'change-datasources' ? 'datasource' : undefined, name } = request.params;
      const { requestId, organizationId } = exchange;
      return this.service
        .recordRefusal(caller, command, { type, name, dryRun, requestId, organizationId }, refusal)
        .then(() => Promise.reject(refusal));
    }
  }
}
