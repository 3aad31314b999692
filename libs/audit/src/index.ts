export * from './audit.module';
export * from './log.service';
export * from './proofs/proofs.service';
