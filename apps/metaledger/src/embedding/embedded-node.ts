import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import type { BeforeApplicationShutdown, DynamicModule, LoggerService, OnApplicationShutdown } from '@nestjs/common';
import type { ApplicationConfig } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { createHttpApplication, Mount, pathOf } from '@metaledger/http';
import type { Clock, MetaledgerOptions } from '@metaledger/platform';
import { AppModule } from '../app.module';
import { MetaledgerService } from '../metaledger.service';
import { quietly } from '../quietly';

const joined = (...paths: string[]): string => `/${paths.join('/')}`.replace(/\/+/g, '/').replace(/\/$/, '');

/** A node inside a host application. It is a Nest application of its own, so the settings of neither reach the other. */
export class EmbeddedNode implements BeforeApplicationShutdown, OnApplicationShutdown {
  private app!: NestFastifyApplication;
  private mount!: Mount;
  private readonly routes: { method: string; path: string; pattern: RegExp }[] = [];
  private closing?: Promise<void>;
  private markDrained?: () => void;
  private readonly drained = new Promise<void>((resolve) => (this.markDrained = resolve));

  private constructor(
    private readonly prefix: string,
    private readonly config: ApplicationConfig,
  ) {}

  static async start(options: MetaledgerOptions, clock: Clock, config: ApplicationConfig): Promise<EmbeddedNode> {
    const node = new EmbeddedNode(options.prefix ?? '', config);
    await quietly(['log'], (logger) => node.boot(AppModule.register(options, [MetaledgerService], clock), logger));
    return node;
  }

  get service(): MetaledgerService {
    return this.app.get(MetaledgerService);
  }

  /** Only our own routes are claimed, so that the host can have others beside them. */
  pathsOf(method: string): string[] {
    return this.routes.filter((route) => route.method === method).map(({ path }) => joined(this.prefix, path));
  }

  takesBodyOf(method: string, url: string): boolean {
    if (method === 'GET' || !url.startsWith(this.path)) return false;
    const path = pathOf(url).slice(this.path.length);
    return this.routes.some((route) => route.method === method && route.pattern.test(path));
  }

  answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { url = '' } = request;
    request.url = url.slice(this.path.length);
    this.app.getHttpAdapter().getInstance().routing(request, response);
    request.url = url;
    return finished(response).catch(() => undefined);
  }

  /** The feeds end now. The node itself stops once the host has answered its last request. */
  beforeApplicationShutdown(): void {
    this.closing ??= this.app.close();
  }

  async onApplicationShutdown(): Promise<void> {
    this.markDrained?.();
    await this.closing;
  }

  /** A host sets its global prefix late, so this is worked out at a request. */
  private get path(): string {
    return (this.mount.path ||= joined(this.config.getGlobalPrefix(), this.prefix));
  }

  private async boot(module: DynamicModule, logger?: LoggerService): Promise<void> {
    this.app = await createHttpApplication(module, { logger, drain: () => this.drained });
    this.mount = this.app.get(Mount);
    const fastify = this.app.getHttpAdapter().getInstance();
    fastify.addHook('onRoute', ({ method, url }) => {
      this.routes.push({
        method: String(method),
        path: url,
        pattern: new RegExp(`^${url.replace(/:\w+/g, '[^/]*')}/?$`, 'i'),
      });
    });
    await this.app.init();
    await fastify.ready();
  }
}
