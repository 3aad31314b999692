import { readFileSync } from 'node:fs';
import { Get, Inject } from '@nestjs/common';
import { z } from 'zod';
import {
  API,
  ApiController,
  Mount,
  Operation,
  Public,
  RawReply,
  Requires,
  Returns,
  ReturnsRaw,
} from '@metaledger/http';
import { Refusal } from '@metaledger/model';
import { type MetaledgerOptions, Metrics, OPENAPI_FILE, OPTIONS, Unavailable, VERSION } from '@metaledger/platform';
import { json, JsonText } from '@metaledger/requests';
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

@ApiController('System')
export class SystemController {
  private document?: JsonText;

  constructor(
    private readonly health: HealthService,
    private readonly metrics: Metrics,
    private readonly mount: Mount,
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
  ) {}

  @Get('health')
  @Operation('getHealth', 'Whether the process is alive')
  @Public()
  @Returns(Health)
  alive(): z.infer<typeof Health> {
    return { status: 'ok' };
  }

  @Get('ready')
  @Operation('getReadiness', 'Whether this node should get traffic; 503 if not')
  @Public()
  @Returns(Ready)
  ready(): z.infer<typeof Ready> {
    const { ready, degraded, seq, reason = '' } = this.health.readiness;
    if (!ready) throw new Unavailable(reason);
    return { status: degraded ? 'degraded' : 'ready', ready, degraded, seq };
  }

  @Get('discovery')
  @Operation('getDiscovery', 'The version, and where the routes are below the base URL')
  @Public()
  @Returns(Discovery)
  discovery(): z.infer<typeof Discovery> {
    const routes: Record<string, string> = { metadata: `/${API}/meta` };
    for (const name of ['packages', 'datasources', 'data', 'analytics', 'log', 'discovery'])
      routes[name] = `/${API}/${name}`;
    return { name: 'Metaledger', apiName: 'Metaledger', version: VERSION, routes };
  }

  @Get('openapi.json')
  @Operation('getOpenApi', 'This document')
  @Public()
  @Returns(json)
  openApi(): JsonText {
    if (this.options.docs === false) throw new Refusal('RESOURCE_NOT_FOUND', 'The API documentation is switched off.');
    const built = (): object => JSON.parse(readFileSync(OPENAPI_FILE, 'utf8')) as object;
    return (this.document ??= new JsonText(JSON.stringify({ ...built(), servers: [{ url: this.mount.path || '/' }] })));
  }

  @Get('metrics')
  @Operation('getMetrics', 'Prometheus metrics')
  @Requires('monitor')
  @ReturnsRaw('text/plain')
  async prometheus(): Promise<RawReply> {
    const { registry } = this.metrics;
    return RawReply.text(registry.contentType, await registry.metrics());
  }
}
