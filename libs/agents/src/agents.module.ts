import { Module } from '@nestjs/common';
import { ChangesModule } from '@metaledger/changes';
import { HttpModule } from '@metaledger/http';
import { MetadataModule } from '@metaledger/metadata';
import { McpController } from './mcp.controller';
import { McpService } from './mcp.service';
import { ReadingTools } from './reading-tools';
import { ResourceMetadataController } from './resource-metadata.controller';
import { WritingTools } from './writing-tools';

@Module({
  imports: [HttpModule, MetadataModule, ChangesModule],
  controllers: [McpController, ResourceMetadataController],
  providers: [McpService, ReadingTools, WritingTools],
})
export class AgentsModule {}
