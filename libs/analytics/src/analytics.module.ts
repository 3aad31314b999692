import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { RecordsModule } from '@metaledger/records';
import { AnalyticsController } from './analytics.controller';
import { AnalyticsService } from './analytics.service';

@Module({
  imports: [HttpModule, RecordsModule],
  controllers: [AnalyticsController],
  providers: [AnalyticsService],
  exports: [AnalyticsService],
})
export class AnalyticsModule {}
