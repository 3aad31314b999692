/** The parts of the API's replies that the console reads. */

export type Json = Record<string, unknown>;

export type Permission = 'read' | 'draft' | 'publish' | 'history' | 'audit' | 'read-datasources' | 'change-datasources';

export interface Me {
  name: string;
  roles: string[];
  organizationId?: string;
  permissions: string[];
}

export interface ItemRef {
  type: string;
  name: string;
  organizationId?: string | null;
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning';
  item: ItemRef;
  path: string;
  message: string;
  hint: string;
}

export interface Receipt {
  seq: number;
  advisories?: Finding[];
}

export interface Saved extends Receipt {
  version: string;
}

export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  required?: string[];
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

export interface MetadataType {
  type: string;
  label: string;
  allowRuntimeCreate: boolean;
  allowOrgOverride: boolean;
  schema: JsonSchema;
}

export interface Summary extends ItemRef {
  label?: string;
  origin: 'code' | 'runtime';
  packageId?: string;
  served: boolean;
  draft: boolean;
  shadowed: boolean;
  errors: number;
  warnings: number;
}

export interface Search {
  items: Summary[];
  total: number;
  types: Record<string, number>;
  organizations: string[];
}

export interface Item extends ItemRef {
  item: Json;
  version: string;
  origin: 'code' | 'runtime';
  packageId?: string;
  definedIn?: string;
  container?: string;
  editable: boolean;
  deletable: boolean;
}

export interface Link extends ItemRef {
  path: string;
}

export interface References {
  references: Link[];
  uses: Link[];
}

export interface Version {
  seq: number;
  version: number;
  op: 'create' | 'update' | 'publish' | 'revert' | 'delete' | 'discard';
  state: 'draft' | 'active';
  ref: { org: string | null };
  hash: string | null;
  parentHash: string | null;
  actor: string;
  message?: string;
  ts: string;
}

export interface Difference {
  added: { path: string; value: unknown }[];
  removed: { path: string; value: unknown }[];
  changed: { path: string; from: unknown; to: unknown }[];
}

export interface LogDiff {
  from: number;
  to: number;
  total: number;
  changes: (ItemRef & Difference & { action: 'create' | 'update' | 'delete' })[];
}

export interface Draft extends ItemRef {
  packageId: string | null;
  updatedAt: string;
  updatedBy: string;
}

export interface Diagnostics {
  entries: (ItemRef & { findings: Finding[] })[];
}

export interface Package {
  manifest: { id: string; name?: string };
  enabled: boolean;
  writable: boolean;
}

export interface LogEvent extends Partial<ItemRef> {
  event: string;
  packageId?: string;
  version?: number;
}

export interface Commit {
  seq: number;
  ts: string;
  actor: string;
  command: string;
  message?: string;
  force?: boolean;
  hash: string;
  prevHash: string;
  requestId?: string;
  reverts?: number;
  rollsBackTo?: number;
  /** Only the first few. */
  events: LogEvent[];
  eventCount: number;
  affected?: ItemRef[];
}

export interface LogPage {
  commits: Commit[];
  head: { seq: number };
  hasMore: boolean;
}

export interface Refusal extends Partial<ItemRef> {
  id: string;
  packageId?: string;
  tokenId?: string;
  tokenName?: string;
  commitSeq?: number;
  commitId?: string;
  table?: string;
  ts: string;
  actor: string;
  command: string;
  code: string;
  rules: string[];
  items?: ItemRef[];
  count?: number;
}

export interface Datasource {
  name: string;
  label: string;
  driver: string;
  schemaMode: 'managed' | 'external' | 'validate-only';
  origin: 'code' | 'runtime';
  active: boolean;
  status: 'ok' | 'error' | 'unvalidated';
  statusReason?: string;
  definedIn?: string;
  conflictsWithCode?: boolean;
  boundObjects: number;
}

export interface DatasourceDetail extends Datasource {
  config: Json;
  hasSecret: boolean;
}

export interface Driver {
  id: string;
  label: string;
  configSchema: JsonSchema;
}

export interface TestResult {
  ok: boolean;
  latencyMs: number;
  error?: string;
}

export interface RemoteTable {
  name: string;
  schema?: string;
  columnCount: number;
}

export interface DriftReport {
  ok: boolean;
  results: { ok: boolean; object: string; diffs: { kind: string; column?: string }[] }[];
}
