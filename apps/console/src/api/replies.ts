import type { Reply, Schemas } from '@metaledger/client';

export type { Reply };

export type AccessChange = Schemas['AccessChange'];
export type Grant = Schemas['Grant'];
export type Change = Schemas['Change'];
export type ChangeSummary = Schemas['ChangeSummary'];
export type Conflict = Change['conflicts'][number];
export type Commit = Schemas['Commit'];
export type Datasource = Schemas['DatasourceSummary'];
export type Difference = Pick<Schemas['ItemDifference'], 'added' | 'removed' | 'changed' | 'renamed' | 'erased'>;
export type FigureColumn = Schemas['FigureColumn'];
export type Figures = Schemas['Figures'];
export type WidgetFigures = Schemas['WidgetFigures'];
export type FieldFlaw = NonNullable<Schemas['Error']['fields']>[number];
export type Finding = Schemas['Finding'];
export type ItemChange = Schemas['ServedDifference'];
export type Package = Schemas['Package'];

export type Draft = Reply<'listDrafts'>['drafts'][number];
export type Driver = Reply<'listDrivers'>['drivers'][number];
export type Item = Reply<'getItem'>;
export type Link = Reply<'getReferences'>['references'][number];
export type LogEvent = Commit['events'][number];
export type LogPage = Reply<'listCommits'>;
export type Me = Reply<'getMe'>;
export type MetadataType = Reply<'listTypes'>['entries'][number];
export type Receipt = Pick<
  Reply<'saveItem'>,
  'seq' | 'advisories' | 'organizations' | 'access' | 'moreAccess' | 'edits'
>;
export type Refusal = Reply<'listRefusals'>['refusals'][number];
export type RemoteTable = Reply<'listTables'>['tables'][number];
export type Summary = Reply<'searchItems'>['items'][number];
export type TestResult = Reply<'testDatasource'>;
export type Token = Reply<'listTokens'>['tokens'][number];
export type Version = Reply<'getHistory'>['events'][number];

/** Some replies leave out the organization of an item that has none, and others give null. */
export type ItemRef = Pick<Draft, 'type' | 'name'> & Partial<Pick<Draft, 'organizationId'>>;

// The OpenAPI document does not describe the types below.

export type Json = Record<string, unknown>;

export type Permission =
  | 'read'
  | 'draft'
  | 'publish'
  | 'history'
  | 'audit'
  | 'audit-all'
  | 'erase'
  | 'read-datasources'
  | 'change-datasources'
  | 'read-records'
  | 'write-records'
  | 'manage-tokens'
  | 'set-policy'
  | 'list-organizations'
  | 'remove-organizations'
  | 'act-as-member'
  | 'change-packages'
  | 'merge-organizations';

/** An entry of an object's `_fieldSources`. */
export interface FieldSource {
  extension: string;
  origin: Item['origin'];
  organizationId?: string;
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
