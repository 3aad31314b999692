import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { HealthService } from './health.service';
import { PagesController } from './pages/pages.controller';
import { SystemController } from './system.controller';

@Module({
  imports: [HttpModule],
  controllers: [SystemController, PagesController],
  providers: [HealthService],
  exports: [HealthService],
})
export class SystemModule {}
