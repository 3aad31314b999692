export type { OidcOptions } from '@metaledger/access';
export {
  type ErrorCode,
  type ErrorReply,
  type HostRequest,
  type Identity,
  type MetaledgerAsyncOptions,
  MetaledgerModule,
  type MetaledgerOptions,
} from '@metaledger/api';
export {
  type ActionBody,
  type AppBody,
  type BookBody,
  type Caller,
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
  type Role,
  type ViewBody,
} from '@metaledger/catalog';
export { DataError, type DataErrorCode, type RecordQuery } from '@metaledger/datasources';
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
export { Overloaded } from '@metaledger/ledger';
export {
  type HostConnection,
  type Logger,
  MetaledgerService,
  type ReadOptions,
  type Replies,
  type ServiceOptions,
  type WriteOptions,
} from '@metaledger/service';
