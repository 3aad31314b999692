export * from './common.dto';
export * from './validation';
export * from './fields';
