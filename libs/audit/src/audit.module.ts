import { Module } from '@nestjs/common';
import { AccessModule } from '@metaledger/access';
import { HttpModule } from '@metaledger/http';
import { PackagesModule } from '@metaledger/packages';
import { EvidenceController } from './evidence/evidence.controller';
import { EvidenceService } from './evidence/evidence.service';
import { LogController } from './log.controller';
import { LogService } from './log.service';
import { LogTree } from './proofs/log-tree';
import { ProofsController } from './proofs/proofs.controller';
import { ProofsService } from './proofs/proofs.service';
import { SignedHeads } from './proofs/signed-heads';
import { SigningKey } from './proofs/signing-key';

@Module({
  imports: [HttpModule, PackagesModule, AccessModule],
  controllers: [LogController, ProofsController, EvidenceController],
  providers: [LogService, ProofsService, LogTree, SigningKey, SignedHeads, EvidenceService],
  exports: [LogService, ProofsService, EvidenceService],
})
export class AuditModule {}
