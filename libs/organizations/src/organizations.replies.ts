import { z } from 'zod';
import { receipt } from '@metaledger/requests';

const owned = {
  items: z.int(),
  drafts: z.int(),
  changes: z.int().describe('Those that are open'),
  tokens: z.int().describe('Those that are not revoked'),
  records: z.int().describe('In managed tables'),
};

const unreachable = z.array(z.string()).optional().describe('The datasources whose records could not be counted');

export const Organization = z
  .object({
    id: z.string(),
    ...owned,
    findings: z
      .record(z.string(), z.int())
      .describe('What it has to attend to: how many findings its own items have, by rule'),
  })
  .meta({ title: 'Organization' });
export type Organization = z.infer<typeof Organization>;

export const Organizations = z.object({ organizations: z.array(Organization), total: z.int(), unreachable });
export type Organizations = z.infer<typeof Organizations>;

export const OrganizationRemoved = z.object({
  success: receipt.success,
  seq: receipt.seq,
  dryRun: receipt.dryRun,
  removed: z.object(owned),
  unreachable,
  deletedDatasources: z
    .array(z.string())
    .optional()
    .describe('Rows in these stay until they are defined again and the removal is repeated'),
  erased: z.int().optional().describe('With `erase`, how many items had bodies that are now erased'),
  physical: z.boolean().optional().describe('With `erase`, whether the store is free of their bytes'),
  kept: z.array(z.string()).optional().describe('With `erase`, why some bodies stay'),
});
export type OrganizationRemoved = z.infer<typeof OrganizationRemoved>;
