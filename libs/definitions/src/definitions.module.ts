import { Module } from '@nestjs/common';
import { RecordFiles, LOGGER, OPTIONS } from '@metaledger/core';
import { CodeDefinitions, loadCode } from './code-definitions';

@Module({
  providers: [{ provide: CodeDefinitions, inject: [OPTIONS, RecordFiles, LOGGER], useFactory: loadCode }],
  exports: [CodeDefinitions],
})
export class DefinitionsModule {}
