export * from './data-folder';
export { FLAGS } from './items/overview';
export { parseJson } from './json-input';
export * from './metaledger-service';
export type * from './options';
export { textAt } from './refusal-target';
export * as Replies from './replies';
export * from './requests';
