import { Module } from '@nestjs/common';
import { CodeDefinitions } from '@metaledger/definitions';
import { DefinitionsModule } from '@metaledger/definitions/definitions.module';
import { DataFolder, LOGGER, type Logger, OPTIONS, type ServiceOptions } from '@metaledger/platform';
import { ByteRemover } from './erasure/byte-remover';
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
    ByteRemover,
  ],
  exports: [EVENT_LOG, ByteRemover],
})
export class EventLogModule {}
