/** The type of each reply, which the package exports as `Replies`. */
export type * from '@metaledger/access/access.replies';
export type * from '@metaledger/audit/audit.replies';
export type * from '@metaledger/bundles/bundles.replies';
export type * from '@metaledger/changes/changes.replies';
export type {
  BundleReply as Bundle,
  FindingReply as Finding,
  ItemAction,
  ItemDifference,
  json,
} from '@metaledger/requests';
export type * from '@metaledger/datasources/datasources.replies';
export type * from '@metaledger/metadata/metadata.replies';
export type * from '@metaledger/packages/packages.replies';
export type * from '@metaledger/policy/policy.replies';
export type * from '@metaledger/records/records.replies';
export type * from '@metaledger/organizations/organizations.replies';
export type * from '@metaledger/permissions/permissions.replies';
export type * from '@metaledger/analytics/analytics.replies';
