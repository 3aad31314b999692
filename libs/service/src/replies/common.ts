import { z } from 'zod';

/** The shapes of replies. They type the service and describe it in OpenAPI, so the two cannot drift. Nothing parses with them. */

export const json = z.record(z.string(), z.unknown());
export const optionalText = z.string().optional();
export const named = { type: z.string(), name: z.string(), organizationId: optionalText };
export const origin = z.enum(['code', 'runtime']);

export const Finding = z
  .object({
    rule: z.string(),
    severity: z.enum(['error', 'warning']),
    code: z.string(),
    item: z.object(named),
    path: z.string(),
    message: z.string(),
    hint: z.string(),
  })
  .meta({ id: 'Finding' });

export const receipt = {
  success: z.boolean(),
  seq: z.int(),
  dryRun: z.boolean().optional(),
  advisories: z.array(Finding).optional(),
};

const value = z.object({ path: z.string(), value: z.unknown() });
export const difference = {
  added: z.array(value),
  removed: z.array(value),
  changed: z.array(z.object({ path: z.string(), from: z.unknown(), to: z.unknown() })),
};

export const action = z.enum(['create', 'update', 'delete']);

export const ItemDifference = z.object({ ...named, action, ...difference }).meta({ id: 'ItemDifference' });
export type ItemDifference = z.infer<typeof ItemDifference>;
