import { HttpException, Inject, Injectable } from '@nestjs/common';
import { boundTo, type Caller, PLATFORM, ROLES } from '@metaledger/catalog';
import { type Authenticator, type HttpRequest, RequestContext } from '@metaledger/http';
import { quote } from '@metaledger/json';
import { isMember, isOrganizationId, membershipIn } from '@metaledger/model';
import { type Identity, LOGGER, type Logger, type MetaledgerOptions, OPTIONS, Unavailable } from '@metaledger/platform';
import { Bearer } from './bearer';
import { withoutSecretsOf } from './failure-text';
import { refuseForgery } from './forgery';
import { unauthenticated } from './token-store';

/** Says who sent a request: the host's `authenticate` if there is one, else our bearer tokens. */
@Injectable()
export class RequestAuthenticator implements Authenticator {
  constructor(
    private readonly bearer: Bearer,
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  callerOf(request: HttpRequest): Caller | Promise<Caller> {
    return this.options.authenticate ? this.askHost(request) : this.bearer.authenticate(request.headers.authorization);
  }

  private async askHost(request: HttpRequest): Promise<Caller> {
    refuseForgery(request);
    const identity = await this.identityOf(request);
    if (!identity?.name) throw unauthenticated('The request is not authenticated.');
    const { name, organizationId } = identity;
    if (typeof organizationId !== 'string' || !(organizationId === PLATFORM || isOrganizationId(organizationId))) {
      throw unauthenticated(
        `The host's sign-in does not say where ${quote(name)} acts. Its "authenticate" must return an "organizationId": the id of one organization, or "*" for the platform's own staff and for a deployment with no tenants.`,
      );
    }
    const caller = { name, roles: ROLES.filter((role) => identity.roles.includes(role)), organizationId };
    return { ...caller, organizationId: boundTo(caller), ...(isMember(identity) && membershipIn(identity)) };
  }

  private async identityOf(request: HttpRequest): Promise<Identity | null | undefined> {
    try {
      return await this.options.authenticate?.(RequestContext.of(request).hostRequest ?? request);
    } catch (error) {
      // The host has judged the request, and its status stands.
      if (error instanceof HttpException && error.getStatus() < 500) throw error;
      const { requestId } = RequestContext.of(request);
      this.logger.error({ requestId, reason: withoutSecretsOf(request, error) }, "the host's authenticate failed");
      throw new Unavailable("The host's sign-in failed, so the request could not be authenticated. Try again shortly.");
    }
  }
}
