export * from './backup';
export * from './errors';
export * from './event-log';
export * from './format/entry';
export * from './format/lines';
export * from './journal';
export * from './open-log';
export * from './verify';
