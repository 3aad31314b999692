export * from './changes.module';
export * from './changes.service';
