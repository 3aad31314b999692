import { Module } from '@nestjs/common';
import { DatasourcesModule } from '@metaledger/datasources';
import { HttpModule } from '@metaledger/http';
import { MetadataModule } from '@metaledger/metadata';
import { ApiMethods } from './api-methods';
import { RecordsController } from './records.controller';
import { RecordsService } from './records.service';
import { ResealController } from './resealing/reseal.controller';
import { ResealService } from './resealing/reseal.service';

@Module({
  imports: [HttpModule, MetadataModule, DatasourcesModule],
  controllers: [RecordsController, ResealController],
  providers: [ApiMethods, RecordsService, ResealService],
  exports: [RecordsService, ResealService],
})
export class RecordsModule {}
