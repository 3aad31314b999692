import { z } from 'zod';
import { fieldFlaws, json } from '@metaledger/common';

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
