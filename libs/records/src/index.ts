export type * from './reading/queries';
export * from './records.module';
export * from './records.service';
