import { HttpException, Inject, Injectable } from '@nestjs/common';
import { type Caller, Refusal, ROLES } from '@metaledger/catalog';
import { type MetaledgerOptions, OPTIONS } from '@metaledger/core';
import type { Authenticator, HttpRequest } from '@metaledger/http';
import { Bearer } from './bearer';
import { refuseForgery } from './forgery';

/** Says who sent a request: the host's `authenticate` if there is one, else our bearer tokens. */
@Injectable()
export class RequestAuthenticator implements Authenticator {
  constructor(
    private readonly bearer: Bearer,
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
  ) {}

  callerOf(request: HttpRequest): Caller | Promise<Caller> {
    return this.options.authenticate ? this.askHost(request) : this.bearer.authenticate(request.headers.authorization);
  }

  private async askHost(request: HttpRequest): Promise<Caller> {
    refuseForgery(request);
    const refusal = new Refusal('UNAUTHENTICATED', 'The request is not authenticated.');
    const identity = await (async () => this.options.authenticate?.(request))().catch((error: unknown) => {
      // The host's own HTTP errors keep their status. Any other may quote a credential.
      throw error instanceof HttpException ? error : refusal;
    });
    if (!identity?.name) throw refusal;
    return {
      name: identity.name,
      roles: ROLES.filter((role) => identity.roles.includes(role)),
      organizationId: identity.organizationId ?? undefined,
    };
  }
}
