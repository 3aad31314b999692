export * from './error-code';
export * from './postgres-errors';
export * from './postgres-keywords';
export * from './postgres-server';
export * from './postgres-url';
export * from './sqlite';
export * from './data-error';
