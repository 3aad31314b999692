import { z } from 'zod';
import { fieldFlaws, json, optionalText, receipt } from '@metaledger/requests';

const warnings = fieldFlaws.describe('The rules of a severity below `error` that a write breaks');

export const OneRecord = z.object({
  object: z.string(),
  id: z.union([z.string(), z.number()]).nullable(),
  record: json,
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
