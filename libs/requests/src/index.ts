export * from './json-input';
export * from './replies/differences';
export * from './replies/json-text';
export * from './replies/print-large';
export * from './replies/reply-parts';
export * from './requests';
export * from './seq-from';
export * from './visibility';
