export * from './connections/connections';
export * from './datasources.module';
export * from './datasources.service';
export type * from './drivers/connection';
export * from './external/binding';
export * from './external/external-tables.service';
export * from './external/introspection';
export * from './secrets/sealer';
