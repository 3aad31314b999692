import { Module } from '@nestjs/common';
import { LOGGER, OPTIONS, RecordFiles } from '@metaledger/platform';
import { CodeDefinitions, loadCode } from './code-definitions';

@Module({
  providers: [{ provide: CodeDefinitions, inject: [OPTIONS, RecordFiles, LOGGER], useFactory: loadCode }],
  exports: [CodeDefinitions],
})
export class DefinitionsModule {}
