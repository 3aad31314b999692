export * from './sealer';
export * from './secret-log';
export * from './secrets.module';
