import { Module } from '@nestjs/common';
import { DataFolder, LOGGER, OPTIONS } from '@metaledger/core';
import { CodeDefinitions, loadCode } from './code-definitions';

@Module({
  providers: [{ provide: CodeDefinitions, inject: [OPTIONS, DataFolder, LOGGER], useFactory: loadCode }],
  exports: [CodeDefinitions],
})
export class DefinitionsModule {}
