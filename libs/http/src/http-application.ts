import type { DynamicModule, NestApplicationOptions } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest, FastifyServerOptions } from 'fastify';
import { errorReply } from './errors/errors';
import type { HttpResponse } from './exchange/messages';
import { ReplySender } from './reply/reply-sender';

export interface HttpOptions
  extends Pick<NestApplicationOptions, 'logger'>, Pick<FastifyServerOptions, 'serverFactory'> {
  /** Resolves once the requests under way are answered. Nest waits for it between ending the feeds and stopping the node. */
  drain: () => Promise<void>;
}

const noCompiler = (): never => undefined as never;

/** Nest hands the adapter whatever a route's method returns. That is the one place where a reply is made. */
class HttpAdapter extends FastifyAdapter {
  sender?: ReplySender;

  constructor(
    private readonly drain: HttpOptions['drain'],
    serverFactory: HttpOptions['serverFactory'],
  ) {
    super({
      skipMiddie: true,
      // No route has a Fastify schema, so its compilers need not be loaded.
      schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
      serverFactory,
      // A name that is too long should hear so from the rules, rather than find no route.
      routerOptions: { maxParamLength: 8192 },
      frameworkErrors(error: Error, request: FastifyRequest, reply: FastifyReply) {
        const { status, body } = errorReply(error, request.id);
        void reply.status(status).send(body);
      },
    });
    // `@Input` reads a body after authentication and under its route's limit, so Fastify must leave it alone.
    for (const method of ['PUT', 'POST', 'PATCH', 'DELETE'])
      this.getInstance().addHttpMethod(method, { hasBody: false, overrideExisting: true });
  }

  override reply(response: HttpResponse, result: unknown): HttpResponse {
    return this.sender?.send(response, result) as HttpResponse;
  }

  override async close(): Promise<undefined> {
    await this.drain();
  }
}

/** Our routes as a Nest application of their own, also inside a host. Its caller initializes it. */
export async function createHttpApplication(
  module: DynamicModule,
  options: HttpOptions,
): Promise<NestFastifyApplication> {
  const adapter = new HttpAdapter(options.drain, options.serverFactory);
  const settings = { logger: options.logger, abortOnError: false, bodyParser: false };
  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, settings);
  adapter.sender = app.get(ReplySender);
  return app;
}
