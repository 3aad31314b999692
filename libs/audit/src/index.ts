export * from './audit.module';
export * from './evidence/evidence.service';
export * from './log.service';
export * from './proofs/proofs.service';
