export * from './item-commands.service';
export * from './item-history.service';
export * from './items.service';
export * from './memo';
export * from './metadata.module';
export * from './overview.service';
export * from './served-metadata.projection';
export * from './setting-findings';
