export type * from './reading/queries';
export * from './records.module';
export * from './records.service';
export * from './resealing/reseal.service';
export * from './adoption/adoption.service';
export * from './loaded-stores';
