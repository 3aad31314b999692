export * from './bundles.module';
export * from './bundles.service';
