import { type DynamicModule, type FactoryProvider, Global, Module, type ModuleMetadata } from '@nestjs/common';
import { ApplicationConfig, DiscoveryModule, HttpAdapterHost } from '@nestjs/core';
import { Clock, type MetaledgerOptions, OPTIONS } from '@metaledger/platform';
import { MetaledgerService } from '../metaledger.service';
import { doorwayFor, METHODS } from './doorway';
import { EmbeddedNode } from './embedded-node';
import { keepBodiesUnparsed } from './host-parsers';
import { ProjectionFinder } from './projection-finder';

export interface MetaledgerAsyncOptions
  extends Pick<ModuleMetadata, 'imports'>, Pick<FactoryProvider<MetaledgerOptions>, 'inject' | 'useFactory'> {}

/** Mounts Metaledger's routes in a Nest application, on Express or Fastify, and offers `MetaledgerService` to all of it. */
@Global()
@Module({
  imports: [DiscoveryModule],
  providers: [
    Clock,
    ProjectionFinder,
    { provide: MetaledgerService, inject: [EmbeddedNode], useFactory: ({ service }: EmbeddedNode) => service },
  ],
  exports: [MetaledgerService],
})
export class MetaledgerModule {
  static forRoot(options: MetaledgerOptions = {}): DynamicModule {
    return MetaledgerModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync({ imports, inject, useFactory }: MetaledgerAsyncOptions): DynamicModule {
    const doorways = METHODS.map(doorwayFor);
    const node: FactoryProvider = {
      provide: EmbeddedNode,
      inject: [OPTIONS, Clock, ApplicationConfig, HttpAdapterHost],
      async useFactory(options: MetaledgerOptions, clock: Clock, config: ApplicationConfig, host: HttpAdapterHost) {
        const started = await EmbeddedNode.start(options, clock, config);
        for (const { open } of doorways) open(started);
        keepBodiesUnparsed(host, (method, url) => started.takesBodyOf(method, url));
        return started;
      },
    };
    const controllers = doorways.map(({ controller }) => controller);
    return {
      module: MetaledgerModule,
      imports,
      controllers,
      providers: [{ provide: OPTIONS, inject, useFactory }, node],
    };
  }
}
