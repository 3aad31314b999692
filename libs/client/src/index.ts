export { api, type Call, type Query, withQuery } from './calls';
export { type ClientOptions, MetaledgerClient } from './client';
export { Refused, Unreachable } from './errors';
export { type FeedMessage, follow, type FollowOptions } from './follow';
export type { Where } from './record-queries';
export type * from './replies';
export { type CatalogChange, syncCatalog, type SyncedCatalog, type SyncOptions } from './synced-catalog';
