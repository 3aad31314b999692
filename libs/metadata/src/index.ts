export * from './erasure.service';
export * from './item-commands.service';
export * from './item-history.service';
export * from './items.service';
export * from './metadata.module';
export * from './node-findings';
export * from './overview.service';
export * from './served-metadata.projection';
