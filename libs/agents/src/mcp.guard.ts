import { isIP } from 'node:net';
import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import { AccessGuard, headerOf, type HttpRequest, Mount, RequestContext, requestOf } from '@metaledger/http';
import { quote } from '@metaledger/json';
import { Refusal } from '@metaledger/model';
import { type MetaledgerOptions, OPTIONS } from '@metaledger/platform';
import { ownOriginOf } from './own-origin';
import { RESOURCE_METADATA, signsInByOidc } from './resource-metadata.controller';

/** What the protocol asks for before a caller is authenticated: a check of `Origin`, and a 401 that says where to sign in. */
@Injectable()
export class McpGuard implements CanActivate {
  constructor(
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
    private readonly mount: Mount,
    private readonly access: AccessGuard,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const request = requestOf(context);
    const origin = headerOf(request, 'origin');
    if (origin !== undefined && !this.allows(origin, request)) {
      const remedy = 'List it in METALEDGER_CORS_ORIGINS, or in the option "mcpOrigins".';
      throw new Refusal('FORBIDDEN', `A page of ${quote(origin)} may not call this server's tools. ${remedy}`);
    }
    if (signsInByOidc(this.options)) {
      const url = `${ownOriginOf(request).origin}${this.mount.path}${RESOURCE_METADATA}/mcp`;
      RequestContext.of(request).challenge = `Bearer resource_metadata=${JSON.stringify(url)}`;
    }
    return this.access.enforce(request, { permission: 'read' });
  }

  private allows(origin: string, request: HttpRequest): boolean {
    const { mcpOrigins = [] } = this.options;
    if (mcpOrigins.includes(origin) || mcpOrigins.includes('*')) return true;
    const own = ownOriginOf(request);
    // Over plain HTTP, any site can point its own name at this server, and so pass for the same origin.
    const isOurs =
      own.protocol === 'https:' || own.hostname === 'localhost' || isIP(own.hostname.replace(/[[\]]/g, '')) > 0;
    return isOurs && origin === own.origin;
  }
}
