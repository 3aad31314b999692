import 'reflect-metadata';
import type { RequestListener } from 'node:http';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyServerOptions } from 'fastify';
import { ErrorFilter, errorReply } from '@metaledger/http';
import { MetaledgerModule } from '../metaledger.module';
import { MetaledgerService } from '../metaledger.service';
import type { BootServer } from './boot-server';
import type { Settings } from './settings';

/** Nest closes the adapter between ending the feeds and stopping the service, which is when requests must drain. */
class DrainingAdapter extends FastifyAdapter {
  constructor(
    private readonly bootServer: BootServer,
    options: FastifyServerOptions & { skipMiddie: true },
  ) {
    super(options);
  }

  override async close(): Promise<undefined> {
    await this.bootServer.close();
  }
}

export async function startApplication(
  bootServer: BootServer,
  { options, corsOrigins }: Settings,
): Promise<{ service: MetaledgerService; close(): Promise<void> }> {
  let route: RequestListener | undefined;
  const adapter = new DrainingAdapter(bootServer, {
    skipMiddie: true,
    serverFactory: (handler) => {
      route = handler;
      return bootServer.server;
    },
    // A name that is too long should hear so from the rules, rather than find no route.
    routerOptions: { maxParamLength: 8192 },
    frameworkErrors(error, request, reply) {
      const { status, body } = errorReply(error, request.id);
      void (reply as FastifyReply).status(status).send(body);
    },
  });
  // Every route here reads its own body, so Fastify need not start a parser for it.
  for (const method of ['PUT', 'POST', 'PATCH', 'DELETE'])
    adapter.getInstance().addHttpMethod(method, { hasBody: false, overrideExisting: true });
  const app = await NestFactory.create<NestFastifyApplication>(MetaledgerModule.forRoot(options), adapter, {
    logger: false,
    abortOnError: false,
    bodyParser: false,
  });
  app.useGlobalFilters(app.get(ErrorFilter));
  if (corsOrigins) {
    const exposedHeaders = [
      'etag',
      'metaledger-erasure',
      'metaledger-head',
      'metaledger-seq',
      'retry-after',
      'www-authenticate',
      'x-request-id',
    ];
    app.enableCors({
      origin: corsOrigins.includes('*') ? '*' : corsOrigins,
      methods: ['GET', 'PUT', 'POST', 'PATCH', 'DELETE'],
      exposedHeaders,
    });
  }
  adapter.getInstance().get('/', (_request, reply) => reply.redirect('/console'));
  await app.init();
  await adapter.getInstance().ready();
  if (route) bootServer.open(route);
  return { service: app.get(MetaledgerService), close: () => app.close() };
}
