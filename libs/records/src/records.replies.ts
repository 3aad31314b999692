import { z } from 'zod';
import { json } from '@metaledger/common';

export const OneRecord = z.object({
  object: z.string(),
  id: z.union([z.string(), z.number()]).nullable(),
  record: json,
});
export type OneRecord = z.infer<typeof OneRecord>;

export const RecordBatch = z.object({ object: z.string(), records: z.array(json), count: z.int() });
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
