export * from './health.service';
export * from './system.module';
