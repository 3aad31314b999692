export * from './diff';
export * from './exact-json';
export * from './grouping';
export * from './json';
export * from './merge';
export * from './nearest';
export * from './quote';
export * from './words';
