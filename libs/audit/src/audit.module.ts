import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { PackagesModule } from '@metaledger/packages';
import { LogController } from './log.controller';
import { LogService } from './log.service';
import { LogTree } from './proofs/log-tree';
import { ProofsController } from './proofs/proofs.controller';
import { ProofsService } from './proofs/proofs.service';
import { SigningKey } from './proofs/signing-key';

@Module({
  imports: [HttpModule, PackagesModule],
  controllers: [LogController, ProofsController],
  providers: [LogService, ProofsService, LogTree, SigningKey],
  exports: [LogService, ProofsService],
})
export class AuditModule {}
