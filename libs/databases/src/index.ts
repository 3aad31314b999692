export * from './error-code';
export * from './postgres-errors';
export * from './postgres-server';
export * from './postgres-url';
export * from './sqlite';
