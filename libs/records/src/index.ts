export type * from './reading/queries';
export * from './records.module';
export * from './records.service';
export * from './resealing/reseal.service';
export * from './provenance/adoption.service';
export * from './loaded-stores';
