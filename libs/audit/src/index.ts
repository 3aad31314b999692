export * from './audit.module';
export * from './log.service';
