import { z } from 'zod';
import {
  accessKeys,
  action,
  FindingReply,
  ItemAction,
  ItemDifference,
  optionalText,
  organizations,
  receipt,
} from '@metaledger/requests';

const packageChanges = z.array(z.object({ id: z.string(), action }));

export const Applied = z.object({
  ...receipt,
  commitId: optionalText,
  plan: z.string().describe('A digest of the changes and of what they replace'),
  changes: z.array(ItemAction),
  packages: packageChanges,
  unchanged: z.int(),
});
export type Applied = z.infer<typeof Applied>;

export const Plan = z.object({
  plan: optionalText,
  changes: z.array(ItemDifference),
  packages: packageChanges,
  unchanged: z.int(),
  findings: z.array(FindingReply),
  organizations,
  ...accessKeys,
  refusal: z.object({ code: z.string(), message: z.string() }).optional(),
});
export type Plan = z.infer<typeof Plan>;
