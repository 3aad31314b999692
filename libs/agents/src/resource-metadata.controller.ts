import { Controller, Get, Inject, Req } from '@nestjs/common';
import { z } from 'zod';
import { type HttpRequest, Mount, Public, Returns } from '@metaledger/http';
import { type MetaledgerOptions, OPTIONS } from '@metaledger/platform';
import { ownOriginOf } from './own-origin';

export const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';

export const signsInByOidc = (options: MetaledgerOptions): boolean =>
  options.oidc !== undefined && options.authenticate === undefined;

const ResourceMetadata = z.object({
  resource: z.string(),
  resource_name: z.string(),
  authorization_servers: z.array(z.string()),
  bearer_methods_supported: z.array(z.string()),
});

/** RFC 9728, by which an agent's OAuth flow finds the issuer. Clients ask with and without the resource's path. */
@Controller(RESOURCE_METADATA)
export class ResourceMetadataController {
  constructor(
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
    private readonly mount: Mount,
  ) {}

  @Get(['', 'mcp'])
  @Public()
  @Returns(ResourceMetadata)
  describe(@Req() request: HttpRequest): z.infer<typeof ResourceMetadata> {
    return {
      resource: `${ownOriginOf(request).origin}${this.mount.path}/mcp`,
      resource_name: 'Metaledger',
      authorization_servers: [this.options.oidc?.issuer ?? []].flat(),
      bearer_methods_supported: ['header'],
    };
  }
}
