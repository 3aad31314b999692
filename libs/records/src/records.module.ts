import { Module } from '@nestjs/common';
import { DatasourcesModule } from '@metaledger/datasources';
import { HttpModule } from '@metaledger/http';
import { RecordsController } from './records.controller';
import { RecordsService } from './records.service';
import { ResealController } from './resealing/reseal.controller';
import { ResealService } from './resealing/reseal.service';

@Module({
  imports: [HttpModule, DatasourcesModule],
  controllers: [RecordsController, ResealController],
  providers: [RecordsService, ResealService],
  exports: [RecordsService, ResealService],
})
export class RecordsModule {}
