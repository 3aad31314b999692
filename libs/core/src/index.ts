export * from './clock';
export * from './core.module';
export * from './data-folder';
export * from './logger';
export * from './metrics';
export * from './options';
export * from './package-files';
export * from './text';
