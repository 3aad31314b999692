import { MetaledgerService } from '@metaledger/service';
import {
  type DynamicModule,
  type FactoryProvider,
  Inject,
  Module,
  type ModuleMetadata,
  type OnApplicationShutdown,
} from '@nestjs/common';
import { HttpAdapterHost, ModulesContainer, RouterModule } from '@nestjs/core';
import { CONTROLLERS } from './controllers/controllers';
import { PagesController } from './controllers/pages.controller';
import { SystemController } from './controllers/system.controller';
import { Authenticator } from './http/authenticator';
import { Mount } from './http/mount';
import { keepBodiesUnparsed } from './http/raw-bodies';
import { Responder } from './http/responder';
import { routesOf } from './http/route';
import { nestLogger } from './nest-logger';
import { API, type MetaledgerOptions, OPTIONS } from './options';

export interface MetaledgerAsyncOptions
  extends Pick<ModuleMetadata, 'imports'>, Pick<FactoryProvider<MetaledgerOptions>, 'inject' | 'useFactory'> {}

/** The paths that take a body, so that a host's own routes beside them keep its parsers. */
const WRITE_PATHS = new RegExp(
  `^/${API}/(${CONTROLLERS.flatMap(routesOf)
    .filter(({ method }) => method !== 'GET')
    .map(({ path }) => path.replace(/:\w+/g, '[^/]*'))
    .join('|')})/?$`,
  'i',
);

/** Mounts Metaledger's routes in a Nest application, on Express or Fastify, and offers `MetaledgerService` to all of it. */
@Module({
  controllers: [...CONTROLLERS, SystemController, PagesController],
  providers: [Authenticator, Mount, Responder],
})
export class MetaledgerModule implements OnApplicationShutdown {
  constructor(
    private readonly service: MetaledgerService,
    @Inject(OPTIONS) { prefix = '' }: MetaledgerOptions,
    modules: ModulesContainer,
    host: HttpAdapterHost,
    mount: Mount,
  ) {
    // Constructing it records the prefix. Its usual registration would come before asynchronous options are known.
    new RouterModule(modules, [{ path: prefix, module: MetaledgerModule }]);

    const isOurs = (path: string): boolean =>
      path.startsWith(mount.path) && WRITE_PATHS.test(path.slice(mount.path.length));
    const install = (): void => {
      // An application context with no HTTP server has no adapter.
      if (host.httpAdapter as unknown) keepBodiesUnparsed(host.httpAdapter, isOurs);
    };
    // A testing module gets its adapter later.
    if (host.httpAdapter as unknown) install();
    else host.init$.subscribe(install);
  }

  static forRoot(options: MetaledgerOptions = {}): DynamicModule {
    return MetaledgerModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync({ imports, inject, useFactory }: MetaledgerAsyncOptions): DynamicModule {
    const start = (options: MetaledgerOptions): Promise<MetaledgerService> =>
      MetaledgerService.start({ ...options, logger: options.logger ?? nestLogger() });
    return {
      module: MetaledgerModule,
      global: true,
      imports,
      providers: [
        { provide: OPTIONS, inject, useFactory },
        { provide: MetaledgerService, inject: [OPTIONS], useFactory: start },
      ],
      exports: [MetaledgerService],
    };
  }

  /** By now the server has answered its last request. */
  onApplicationShutdown(): Promise<void> {
    return this.service.stop();
  }
}
