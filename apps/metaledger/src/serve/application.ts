import 'reflect-metadata';
import { createHttpApplication } from '@metaledger/http';
import { AppModule } from '../app.module';
import { MetaledgerService } from '../metaledger.service';
import type { BootServer } from './boot-server';
import type { Settings } from './settings';

export async function startApplication(
  bootServer: BootServer,
  { options, corsOrigins }: Settings,
): Promise<{ service: MetaledgerService; close(): Promise<void> }> {
  const app = await createHttpApplication(AppModule.register(options, [MetaledgerService]), {
    logger: false,
    serverFactory: () => bootServer.server,
    drain: () => bootServer.close(),
  });
  const fastify = app.getHttpAdapter().getInstance();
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
  fastify.get('/', (_request, reply) => reply.redirect('/console'));
  await app.init();
  await fastify.ready();
  bootServer.open((request, response) => fastify.routing(request, response));
  return { service: app.get(MetaledgerService), close: () => app.close() };
}
