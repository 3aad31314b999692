export type * from './reading/record-query';
export * from './records.module';
export * from './records.service';
export * from './resealing/reseal.service';
export * from './adoption/adoption.service';
export * from './loaded-stores';
export type * from './record-access';
