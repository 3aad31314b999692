import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { RecordsModule } from '@metaledger/records';
import { AccessAuditService } from './access-audit.service';
import { MembersService } from './members.service';
import { PermissionsController } from './permissions.controller';

@Module({
  imports: [HttpModule, RecordsModule],
  controllers: [PermissionsController],
  providers: [MembersService, AccessAuditService],
  exports: [MembersService, AccessAuditService],
})
export class PermissionsModule {}
