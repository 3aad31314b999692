import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { provideProjection } from '@metaledger/ledger';
import { DiagnosticsProjection } from './diagnostics.projection';
import { ErasureService } from './erasure.service';
import { ServedFeedController } from './feed/served-feed.controller';
import { ServedFeedService } from './feed/served-feed.service';
import { ServedHistory } from './feed/served-history';
import { ItemCommandsController } from './item-commands.controller';
import { ItemCommandsService } from './item-commands.service';
import { ItemHistoryService } from './item-history.service';
import { ItemsController } from './items.controller';
import { ItemsService } from './items.service';
import { NodeFindings } from './node-findings';
import { OverviewService } from './overview.service';
import { ServedMetadataProjection } from './served-metadata.projection';

const SERVICES = [ItemsService, ItemCommandsService, ItemHistoryService, OverviewService, ErasureService, NodeFindings];

@Module({
  imports: [HttpModule],
  controllers: [ServedFeedController, ItemsController, ItemCommandsController],
  providers: [
    provideProjection(ServedMetadataProjection),
    provideProjection(DiagnosticsProjection),
    ServedHistory,
    ServedFeedService,
    ...SERVICES,
  ],
  exports: [ServedMetadataProjection, ...SERVICES],
})
export class MetadataModule {}
