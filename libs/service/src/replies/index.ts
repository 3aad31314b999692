export { Finding, ItemDifference, json } from './common';
export * from './datasources';
export * from './items';
export * from './log';
export * from './packages';
