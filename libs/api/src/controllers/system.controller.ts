import { Refusal } from '@metaledger/catalog';
import { LogUnusable } from '@metaledger/event-log';
import { JsonText, Replies } from '@metaledger/service';
import { Inject } from '@nestjs/common';
import { z } from 'zod';
import { ApiController, Routes } from '../http/api-controller';
import { Mount } from '../http/mount';
import { CustomReply } from '../http/responder';
import { Route, routesOf } from '../http/route';
import { openApiDocument } from '../openapi/document';
import { API, type MetaledgerOptions, OPTIONS } from '../options';
import { VERSION } from '../package-files';
import { CONTROLLERS } from './controllers';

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

@ApiController()
export class SystemController extends Routes {
  @Inject(OPTIONS) private readonly options!: MetaledgerOptions;
  @Inject(Mount) private readonly mount!: Mount;
  private document?: JsonText;

  @Route({
    method: 'GET',
    path: 'health',
    id: 'getHealth',
    summary: 'Whether the process is alive',
    needs: 'nothing',
    reply: Health,
  })
  health(): z.infer<typeof Health> {
    return { status: 'ok' };
  }

  @Route({
    method: 'GET',
    path: 'ready',
    id: 'getReadiness',
    summary: 'Whether this node should get traffic; 503 if not',
    needs: 'nothing',
    reply: Ready,
  })
  ready(): z.infer<typeof Ready> {
    const { ready, degraded, seq, reason = '' } = this.service.readiness;
    if (!ready) throw new LogUnusable(reason);
    return { status: degraded ? 'degraded' : 'ready', ready, degraded, seq };
  }

  @Route({
    method: 'GET',
    path: 'discovery',
    id: 'getDiscovery',
    summary: 'The version, and where the routes are below the base URL',
    needs: 'nothing',
    reply: Discovery,
  })
  discovery(): z.infer<typeof Discovery> {
    const paths = {
      metadata: 'meta',
      packages: 'packages',
      datasources: 'datasources',
      data: 'data',
      log: 'log',
      discovery: 'discovery',
    };
    const routes = Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, `/${API}/${path}`]));
    return { name: 'Metaledger', apiName: 'Metaledger', version: VERSION, routes };
  }

  @Route({
    method: 'GET',
    path: 'openapi.json',
    id: 'getOpenApi',
    summary: 'This document',
    needs: 'nothing',
    reply: Replies.json,
  })
  openApi(): JsonText {
    if (this.options.docs === false) throw new Refusal('RESOURCE_NOT_FOUND', 'The API documentation is switched off.');
    return (this.document ??= new JsonText(JSON.stringify(describeApi(this.mount.path))));
  }

  @Route({
    method: 'GET',
    path: 'metrics',
    id: 'getMetrics',
    summary: 'Prometheus metrics',
    needs: 'monitor',
    reply: { contentType: 'text/plain' },
  })
  async metrics(): Promise<CustomReply> {
    const { registry } = this.service.metrics;
    const text = await registry.metrics();
    return new CustomReply((response) => {
      response.header('content-type', registry.contentType);
      response.send(text);
    });
  }
}

export const describeApi = (mountPath: string): object =>
  openApiDocument(
    [...CONTROLLERS, SystemController].map((controller) => ({ name: controller.name, routes: routesOf(controller) })),
    mountPath,
  );
