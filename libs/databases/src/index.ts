export * from './error-code';
export * from './postgres-faults';
export * from './postgres-server';
export * from './postgres-url';
export * from './sqlite';
