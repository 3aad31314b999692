import { Module } from '@nestjs/common';
import { DatasourcesModule } from '@metaledger/datasources';
import { HttpModule } from '@metaledger/http';
import { MetadataModule } from '@metaledger/metadata';
import { AdoptionController } from './adoption/adoption.controller';
import { AdoptionService } from './adoption/adoption.service';
import { AffectedRecordsAdvisor } from './affected-records.advisor';
import { BatchesController } from './batches.controller';
import { LoadedStores } from './loaded-stores';
import { RecordsController } from './records.controller';
import { RecordsService } from './records.service';
import { ResealController } from './resealing/reseal.controller';
import { ResealService } from './resealing/reseal.service';

@Module({
  imports: [HttpModule, MetadataModule, DatasourcesModule],
  controllers: [RecordsController, BatchesController, ResealController, AdoptionController],
  providers: [AffectedRecordsAdvisor, RecordsService, ResealService, AdoptionService, LoadedStores],
  exports: [RecordsService, ResealService, AdoptionService, LoadedStores],
})
export class RecordsModule {}
