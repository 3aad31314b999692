import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { PackagesModule } from '@metaledger/packages';
import { LogController } from './log.controller';
import { LogService } from './log.service';

@Module({
  imports: [HttpModule, PackagesModule],
  controllers: [LogController],
  providers: [LogService],
  exports: [LogService],
})
export class AuditModule {}
