import { readFileSync } from 'node:fs';
import { Get, Inject } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import { json, JsonText, Unavailable } from '@metaledger/common';
import { type MetaledgerOptions, Metrics, OPENAPI_FILE, OPTIONS, VERSION } from '@metaledger/core';
import { API, MetaledgerController, Mount, Public, RawReply, Requires, Returns, ReturnsRaw } from '@metaledger/http';
import { Refusal } from '@metaledger/model';
import { HealthService } from './health.service';

const Health = z.object({ status: z.literal('ok') });
const Ready = z.object({
  status: z.enum(['ready', 'degraded']),
  ready: z.boolean(),
  degraded: z.boolean(),
  seq: z.int(),
});
const Discovery = z.object({
  name: z.string(),
  apiName: z.string(),
  version: z.string(),
  routes: z.record(z.string(), z.string()),
});

@ApiTags('System')
@MetaledgerController()
export class SystemController {
  private document?: JsonText;

  constructor(
    private readonly health: HealthService,
    private readonly metrics: Metrics,
    private readonly mount: Mount,
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
  ) {}

  @Get('health')
  @ApiOperation({ operationId: 'getHealth', summary: 'Whether the process is alive' })
  @Public()
  @Returns(Health)
  alive(): z.infer<typeof Health> {
    return { status: 'ok' };
  }

  @Get('ready')
  @ApiOperation({ operationId: 'getReadiness', summary: 'Whether this node should get traffic; 503 if not' })
  @Public()
  @Returns(Ready)
  ready(): z.infer<typeof Ready> {
    const { ready, degraded, seq, reason = '' } = this.health.readiness;
    if (!ready) throw new Unavailable(reason);
    return { status: degraded ? 'degraded' : 'ready', ready, degraded, seq };
  }

  @Get('discovery')
  @ApiOperation({ operationId: 'getDiscovery', summary: 'The version, and where the routes are below the base URL' })
  @Public()
  @Returns(Discovery)
  discovery(): z.infer<typeof Discovery> {
    const routes: Record<string, string> = { metadata: `/${API}/meta` };
    for (const name of ['packages', 'datasources', 'data', 'log', 'discovery']) routes[name] = `/${API}/${name}`;
    return { name: 'Metaledger', apiName: 'Metaledger', version: VERSION, routes };
  }

  @Get('openapi.json')
  @ApiOperation({ operationId: 'getOpenApi', summary: 'This document' })
  @Public()
  @Returns(json)
  openApi(): JsonText {
    if (this.options.docs === false) throw new Refusal('RESOURCE_NOT_FOUND', 'The API documentation is switched off.');
    const built = (): object => JSON.parse(readFileSync(OPENAPI_FILE, 'utf8')) as object;
    return (this.document ??= new JsonText(JSON.stringify({ ...built(), servers: [{ url: this.mount.path || '/' }] })));
  }

  @Get('metrics')
  @ApiOperation({ operationId: 'getMetrics', summary: 'Prometheus metrics' })
  @Requires('monitor')
  @ReturnsRaw('text/plain')
  async prometheus(): Promise<RawReply> {
    const { registry } = this.metrics;
    return RawReply.text(registry.contentType, await registry.metrics());
  }
}
