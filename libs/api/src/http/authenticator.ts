import { type Caller, Refusal, ROLES } from '@metaledger/catalog';
import { MetaledgerService } from '@metaledger/service';
import { HttpException, Inject, Injectable } from '@nestjs/common';
import { type MetaledgerOptions, OPTIONS } from '../options';
import { refuseForgery } from './forgery';
import type { HttpRequest } from './platform';

/** Says who sent a request: the host's `authenticate` if there is one, else our bearer tokens. */
@Injectable()
export class Authenticator {
  constructor(
    private readonly service: MetaledgerService,
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
  ) {}

  get usesTokens(): boolean {
    return this.options.authenticate === undefined;
  }

  callerOf(request: HttpRequest): Caller | Promise<Caller> {
    return this.usesTokens ? this.service.authenticate(request.headers.authorization) : this.askHost(request);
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
