import { type DynamicModule, type FactoryProvider, Global, Module, type ModuleMetadata } from '@nestjs/common';
import { Clock } from './clock';
import { DataFolder } from './data-folder';
import { LOGGER, nestLogger } from './logger';
import { Metrics } from './metrics';
import { type MetaledgerOptions, OPTIONS } from './options';
import { RecordFiles } from './record-files';

export interface MetaledgerAsyncOptions
  extends Pick<ModuleMetadata, 'imports'>, Pick<FactoryProvider<MetaledgerOptions>, 'inject' | 'useFactory'> {}

/** What any part of a node may inject: its options, logger, clock, data folder and metrics. */
@Global()
@Module({
  providers: [
    { provide: LOGGER, inject: [OPTIONS], useFactory: ({ logger }: MetaledgerOptions) => logger ?? nestLogger() },
    { provide: DataFolder, inject: [OPTIONS], useFactory: ({ data }: MetaledgerOptions) => new DataFolder(data) },
    {
      provide: RecordFiles,
      inject: [DataFolder, OPTIONS],
      useFactory: (folder: DataFolder, { store }: MetaledgerOptions) => new RecordFiles(folder, store),
    },
    Clock,
    Metrics,
  ],
  exports: [OPTIONS, LOGGER, DataFolder, RecordFiles, Clock, Metrics],
})
export class CoreModule {
  static forRootAsync({ imports, inject, useFactory }: MetaledgerAsyncOptions): DynamicModule {
    return { module: CoreModule, imports, providers: [{ provide: OPTIONS, inject, useFactory }] };
  }
}
