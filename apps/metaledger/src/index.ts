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
  type HostRule,
  type HostType,
  type Membership,
  type ObjectBody,
  type PageBody,
  type PermissionBody,
  Refusal,
  type RefusalCode,
  type ReportBody,
  type RuleCatalog,
  type RuleFinding,
  type ViewBody,
} from '@metaledger/model';
export type { HostFunction, HostFunctions } from '@metaledger/expressions';
export type { Caller, Role } from '@metaledger/catalog';
export { DataError, type DataErrorCode } from '@metaledger/databases';
export type { ReadOptions, WriteOptions } from '@metaledger/requests';
export {
  Clock,
  type HostConnection,
  type HostRequest,
  type Identity,
  type Logger,
  type MetaledgerOptions,
  type OidcOptions,
  type ServiceOptions,
  Overloaded,
} from '@metaledger/platform';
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
export type {
  DeployedCode,
  HostProjection,
  ProjectedCommit,
  ProjectedEvent,
  ProjectionStatus,
} from '@metaledger/ledger';
export type { RecordOptions, RecordQuery, RecordWriteOptions } from '@metaledger/records';
export { type MetaledgerAsyncOptions, MetaledgerModule } from './embedding/metaledger.module';
export { MetaledgerProjection } from './embedding/projection-finder';
export { MetaledgerService } from './metaledger.service';
export type * as Replies from './replies';
