import { Inject, Injectable, RequestMethod, type Type } from '@nestjs/common';
import { METHOD_METADATA, PATH_METADATA } from '@nestjs/common/constants';
import { ApplicationConfig, HttpAdapterHost, ModulesContainer, RouterModule } from '@nestjs/core';
import { type MetaledgerOptions, OPTIONS } from '@metaledger/core';
import { keepBodiesUnparsed } from './body/raw-bodies';
import { IS_OURS, MountedIf } from './metaledger-controller';

const joined = (...paths: string[]): string => `/${paths.join('/')}`.replace(/\/+/g, '/').replace(/\/$/, '');

/** Puts our routes into the host's application: under the prefix, and out of reach of the host's body parsers. */
@Injectable()
export class Mount {
  private known?: string;

  constructor(
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
    private readonly config: ApplicationConfig,
    modules: ModulesContainer,
    host: HttpAdapterHost,
  ) {
    // Options may come asynchronously, which is too late to leave a controller out of its module.
    for (const { controllers } of modules.values())
      for (const [token, { metatype }] of controllers)
        if (!isWanted(metatype as Type, options)) controllers.delete(token);

    const ours = [...modules.values()].flatMap(({ metatype: module, controllers }) =>
      [...controllers.values()]
        .map(({ metatype }) => ({ module, controller: metatype as Type }))
        .filter(({ controller }) => Reflect.hasMetadata(IS_OURS, controller)),
    );
    // Constructing it records the prefix. Its usual registration would come before asynchronous options are known.
    new RouterModule(
      modules,
      ours.map(({ module }) => ({ path: options.prefix ?? '', module })),
    );

    // Only our own writes are claimed, so that a host's routes beside them keep its parsers.
    const writes = new RegExp(`^(${ours.flatMap(({ controller }) => writePatterns(controller)).join('|')})/?$`, 'i');
    const isOurs = (path: string): boolean => path.startsWith(this.path) && writes.test(path.slice(this.path.length));
    const install = (): void => {
      if (host.httpAdapter as unknown) keepBodiesUnparsed(host.httpAdapter, isOurs);
    };
    // A testing module gets its adapter later, and an application context gets none.
    if (host.httpAdapter as unknown) install();
    else host.init$.subscribe(install);
  }

  /** Empty, or like `/metadata`. A host sets its global prefix late, so this is worked out at the first request. */
  get path(): string {
    return (this.known ??= joined(this.config.getGlobalPrefix(), this.options.prefix ?? ''));
  }
}

function isWanted(controller: Type, options: MetaledgerOptions): boolean {
  const condition = Reflect.getMetadata(MountedIf.KEY, controller) as
    ((given: MetaledgerOptions) => boolean) | undefined;
  return condition?.(options) ?? true;
}

function writePatterns(controller: Type): string[] {
  const pathOf = (target: object): string => Reflect.getMetadata(PATH_METADATA, target) as string;
  return Object.values(Object.getOwnPropertyDescriptors(controller.prototype))
    .flatMap(({ value }) => (typeof value === 'function' ? [value as object] : []))
    .filter((handler) => (Reflect.getMetadata(METHOD_METADATA, handler) ?? RequestMethod.GET) !== RequestMethod.GET)
    .map((handler) => joined(pathOf(controller), pathOf(handler)).replace(/:\w+/g, '[^/]*'));
}
