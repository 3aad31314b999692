import { type DynamicModule, Global, Module, type OnApplicationShutdown } from '@nestjs/common';
import { CoreModule, type MetaledgerAsyncOptions, type MetaledgerOptions } from '@metaledger/core';
import { AppModule } from './app.module';
import { MetaledgerService } from './metaledger.service';

/** Mounts Metaledger's routes in a Nest application, on Express or Fastify, and offers `MetaledgerService` to all of it. */
@Global()
@Module({ imports: [AppModule], providers: [MetaledgerService], exports: [MetaledgerService] })
export class MetaledgerModule implements OnApplicationShutdown {
  constructor(private readonly service: MetaledgerService) {}

  static forRoot(options: MetaledgerOptions = {}): DynamicModule {
    return MetaledgerModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync(options: MetaledgerAsyncOptions): DynamicModule {
    return { module: MetaledgerModule, imports: [CoreModule.forRootAsync(options)] };
  }

  /** By now the server has answered its last request. */
  onApplicationShutdown(): Promise<void> {
    return this.service.stop();
  }
}
