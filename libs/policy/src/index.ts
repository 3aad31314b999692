export * from './policy.module';
export * from './policy.service';
