import { z } from 'zod';
import { fieldFlaws, json, optionalText, receipt } from '@metaledger/requests';

const warnings = fieldFlaws.describe('The rules of a severity below `error` that a write breaks');

export const OneRecord = z.object({
  object: z.string(),
  id: z.union([z.string(), z.number()]).nullable(),
  record: json,
  version: z.string().describe('Differs after every write. `If-Match` takes it'),
  warnings,
});
export type OneRecord = z.infer<typeof OneRecord>;

export const RecordBatch = z.object({ object: z.string(), records: z.array(json), count: z.int(), warnings });
export type RecordBatch = z.infer<typeof RecordBatch>;

export const RecordList = z.object({
  object: z.string(),
  records: z.array(json),
  total: z.int(),
  hasMore: z.boolean(),
});
export type RecordList = z.infer<typeof RecordList>;

export const RecordDeleted = z.object({ object: z.string(), id: z.string(), success: z.boolean() });
export type RecordDeleted = z.infer<typeof RecordDeleted>;

const RowResult = z.object({
  index: z.int(),
  id: optionalText,
  success: z.boolean(),
  version: optionalText,
  data: json.optional().describe('The record, with `returnRecords`'),
  warnings,
  errors: z
    .array(
      z.object({
        code: z.string(),
        message: z.string(),
        httpStatus: z.int().optional(),
        details: z.object({ fields: fieldFlaws }).optional(),
      }),
    )
    .optional()
    .describe('Its refusal, or the code `ROLLED_BACK` or `NOT_ATTEMPTED`'),
});
export type RowResult = z.infer<typeof RowResult>;

export const BulkResult = z.object({
  success: z.boolean().describe('Whether every row was written'),
  operation: z.enum(['create', 'update', 'upsert', 'delete']),
  total: z.int(),
  succeeded: z.int(),
  failed: z.int(),
  results: z.array(RowResult),
});
export type BulkResult = z.infer<typeof BulkResult>;

export const BatchResult = z.object({ results: z.array(json).describe('The record of each operation'), warnings });
export type BatchResult = z.infer<typeof BatchResult>;

export const SeedsLoaded = z.object({
  success: z.boolean(),
  env: z.string(),
  dryRun: z.boolean(),
  seeds: z.array(
    z.object({
      name: z.string(),
      object: z.string(),
      created: z.int(),
      updated: z.int(),
      unchanged: z.int(),
      skipped: optionalText.describe('Why it was not loaded'),
    }),
  ),
});
export type SeedsLoaded = z.infer<typeof SeedsLoaded>;

const reasons = z.array(z.object({ place: z.string(), reason: z.string() }));

export const ResealResult = z.object({
  success: z.boolean(),
  keyId: z.string().describe('Names the key that the secrets have now'),
  failures: reasons.describe('Where secrets may still have another key'),
  passedOver: reasons.describe('What could not be done, and is not in use'),
  inHeaders: z.array(z.string()).describe('The datasources with a seal of another key that cannot be erased'),
  physical: z.boolean().describe("Whether the superseded seals of datasources' secrets are gone from the store"),
});
export type ResealResult = z.infer<typeof ResealResult>;

export const ResealProgress = z.object({
  place: z.string(),
  resealed: z.int().describe('How many secrets were sealed again so far'),
  current: z.int().describe('How many had the key already'),
  result: ResealResult.optional(),
});
export type ResealProgress = z.infer<typeof ResealProgress>;

export const DatabaseAdopted = z.object({
  success: receipt.success,
  seq: receipt.seq,
  dryRun: receipt.dryRun,
  places: z
    .array(z.object({ name: z.string(), organizationId: optionalText, outcome: z.enum(['adopted', 'left']) }))
    .describe('Up to 1,000 of the objects and fields that another log had written'),
  total: z.int(),
});
export type DatabaseAdopted = z.infer<typeof DatabaseAdopted>;
