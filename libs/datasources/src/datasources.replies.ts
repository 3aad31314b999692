import { z } from 'zod';
import { json, optionalText, origin, receipt } from '@metaledger/requests';

export const DatasourceSummary = z
  .object({
    name: z.string(),
    label: z.string(),
    driver: z.string(),
    schemaMode: z.enum(['managed', 'external', 'validate-only']),
    origin,
    active: z.boolean(),
    status: z.enum(['ok', 'error', 'unvalidated']),
    statusReason: optionalText,
    definedIn: optionalText,
    conflictsWithCode: z.boolean().optional(),
    erased: z.boolean().optional().describe('Set in a read of the past, if its definition was erased'),
    boundObjects: z.int().describe('How many objects name it'),
  })
  .meta({ title: 'DatasourceSummary' });
export type DatasourceSummary = z.infer<typeof DatasourceSummary>;

export const Datasources = z.object({ datasources: z.array(DatasourceSummary) });
export type Datasources = z.infer<typeof Datasources>;

export const OneDatasource = z.object({
  datasource: DatasourceSummary.extend({
    config: json,
    external: json.optional(),
    pool: json.optional(),
    ssl: json.optional(),
    hasSecret: z.boolean(),
  }),
});
export type OneDatasource = z.infer<typeof OneDatasource>;

export const DatasourceSaved = OneDatasource.extend(receipt);
export type DatasourceSaved = z.infer<typeof DatasourceSaved>;

export const DatasourceDeleted = z.object({ ...receipt, deleted: z.boolean() });
export type DatasourceDeleted = z.infer<typeof DatasourceDeleted>;

export const Drivers = z.object({
  drivers: z.array(z.object({ id: z.string(), label: z.string(), configSchema: json })),
});
export type Drivers = z.infer<typeof Drivers>;

export const TestResult = z.object({ ok: z.boolean(), latencyMs: z.number(), error: optionalText });
export type TestResult = z.infer<typeof TestResult>;

export const Tables = z.object({
  tables: z.array(z.object({ name: z.string(), schema: optionalText, columnCount: z.int() })),
  hint: optionalText.describe('Set when there are tables only outside the allowed schemas'),
});
export type Tables = z.infer<typeof Tables>;

export const TableDraft = z.object({ draft: z.object({ name: z.string(), datasource: z.string(), definition: json }) });
export type TableDraft = z.infer<typeof TableDraft>;

export const TableImported = z.object({ ...receipt, object: z.object({ name: z.string(), definition: json }) });
export type TableImported = z.infer<typeof TableImported>;

const column = z.object({ name: z.string(), sqlType: z.string(), nullable: z.boolean(), primaryKey: z.boolean() });
export const RemoteCatalog = z.object({
  catalog: z.object({
    datasource: z.string(),
    snapshotAt: z.string(),
    tables: z.array(z.object({ remoteName: z.string(), remoteSchema: optionalText, columns: z.array(column) })),
  }),
});
export type RemoteCatalog = z.infer<typeof RemoteCatalog>;

const drift = z.object({
  kind: z.enum(['missing_table', 'missing_column', 'type_mismatch']),
  column: optionalText,
  severity: z.enum(['error', 'warning']),
});
export const DriftReport = z.object({
  ok: z.boolean(),
  results: z.array(z.object({ ok: z.boolean(), object: z.string(), diffs: z.array(drift) })),
});
export type DriftReport = z.infer<typeof DriftReport>;
