import { type DynamicModule, Global, Module } from '@nestjs/common';
import { Clock } from './clock';
import { DataFolder } from './files/data-folder';
import { RecordFiles } from './files/record-files';
import { LOGGER, nestLogger } from './logger';
import { Metrics } from './metrics/metrics';
import { type MetaledgerOptions, OPTIONS } from './options';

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
    Metrics,
  ],
  exports: [OPTIONS, LOGGER, DataFolder, RecordFiles, Clock, Metrics],
})
export class PlatformModule {
  static register(options: MetaledgerOptions, clock: Clock): DynamicModule {
    const providers = [
      { provide: OPTIONS, useValue: options },
      { provide: Clock, useValue: clock },
    ];
    return { module: PlatformModule, providers };
  }
}
