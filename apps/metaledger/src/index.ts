export {
  type ActionBody,
  type AppBody,
  type BodyOf,
  type BookBody,
  type DashboardBody,
  type DatasetBody,
  type DatasourceBody,
  type ExtensionBody,
  type Field,
  type Finding,
  type FlowBody,
  type HostType,
  type ObjectBody,
  type PageBody,
  type PermissionBody,
  Refusal,
  type RefusalCode,
  type ReportBody,
  type ViewBody,
} from '@metaledger/model';
export type { Caller, Role } from '@metaledger/catalog';
export { DataError, type DataErrorCode, Overloaded, type ReadOptions, type WriteOptions } from '@metaledger/common';
export {
  Clock,
  type HostConnection,
  type HostRequest,
  type Identity,
  type Logger,
  type MetaledgerAsyncOptions,
  type MetaledgerOptions,
  type OidcOptions,
  type ServiceOptions,
} from '@metaledger/core';
export {
  defineAction,
  defineApp,
  defineBook,
  defineDashboard,
  defineDataset,
  defineDatasource,
  defineFlow,
  defineObject,
  defineObjectExtension,
  definePage,
  definePermission,
  defineReport,
  defineView,
  DefinitionsError,
} from '@metaledger/definitions';
export { LogUnavailable, OutcomeUnknown } from '@metaledger/event-log';
export type { ErrorCode, ErrorReply } from '@metaledger/http';
export type { RecordQuery } from '@metaledger/records';
export { MetaledgerModule } from './metaledger.module';
export { MetaledgerService } from './metaledger.service';
export type * as Replies from './replies';
