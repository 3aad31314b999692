import { Module } from '@nestjs/common';
import { DataFolder, LOGGER, type Logger, OPTIONS, type ServiceOptions } from '@metaledger/core';
import { CodeDefinitions } from '@metaledger/definitions';
import { DefinitionsModule } from '@metaledger/definitions/definitions.module';
import { EVENT_LOG } from './event-log';
import { openLog } from './open-log';

@Module({
  imports: [DefinitionsModule],
  providers: [
    {
      provide: EVENT_LOG,
      // It waits for the definitions, so that a boot which fails on them does not touch the store.
      inject: [OPTIONS, DataFolder, LOGGER, CodeDefinitions],
      useFactory: ({ store }: ServiceOptions, folder: DataFolder, logger: Logger) =>
        openLog(store ?? folder.logUrl, { warn: (message) => logger.warn({ setting: 'store' }, message) }),
    },
  ],
  exports: [EVENT_LOG],
})
export class EventLogModule {}
