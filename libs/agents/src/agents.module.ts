import { type DynamicModule, Module } from '@nestjs/common';
import { ChangesModule } from '@metaledger/changes';
import { HttpModule } from '@metaledger/http';
import { MetadataModule } from '@metaledger/metadata';
import type { MetaledgerOptions } from '@metaledger/platform';
import { McpController } from './mcp.controller';
import { McpService } from './mcp.service';
import { ReadingTools } from './reading-tools';
import { ResourceMetadataController, signsInByOidc } from './resource-metadata.controller';
import { WritingTools } from './writing-tools';

@Module({
  imports: [HttpModule, MetadataModule, ChangesModule],
  providers: [McpService, ReadingTools, WritingTools],
})
export class AgentsModule {
  static register(options: MetaledgerOptions): DynamicModule {
    const controllers = [McpController, ...(signsInByOidc(options) ? [ResourceMetadataController] : [])];
    return { module: AgentsModule, controllers: options.mcp ? controllers : [] };
  }
}
