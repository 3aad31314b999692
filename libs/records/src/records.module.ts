import { Module } from '@nestjs/common';
import { DatasourcesModule } from '@metaledger/datasources';
import { HttpModule } from '@metaledger/http';
import { RecordsController } from './records.controller';
import { RecordsService } from './records.service';

@Module({
  imports: [HttpModule, DatasourcesModule],
  controllers: [RecordsController],
  providers: [RecordsService],
  exports: [RecordsService],
})
export class RecordsModule {}
