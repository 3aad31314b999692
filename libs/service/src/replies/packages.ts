import { manifestSchema } from '@metaledger/catalog';
import { z } from 'zod';
import { action, Finding, ItemDifference, json, named, optionalText, receipt } from './common';

export const PackageRow = z
  .object({
    manifest: manifestSchema,
    status: z.enum(['installed', 'disabled']),
    enabled: z.boolean(),
    writable: z.boolean(),
    installedAt: z.string().nullable(),
    updatedAt: z.string().nullable(),
  })
  .meta({ id: 'Package' });
export type PackageRow = z.infer<typeof PackageRow>;

export const Packages = z.object({ packages: z.array(PackageRow), total: z.int() });
export type Packages = z.infer<typeof Packages>;

export const PackageChanged = PackageRow.extend(receipt);
export type PackageChanged = z.infer<typeof PackageChanged>;

export const DraftsPublished = z.object({
  ...receipt,
  outcome: z.enum(['published', 'refused', 'nothing_to_publish']),
  publishedCount: z.int(),
  failedCount: z.int(),
  published: z.array(z.object({ ...named, version: z.string() })),
  failed: z.array(z.object({ ...named, code: z.string(), error: z.string(), issues: z.array(Finding).optional() })),
  commitId: optionalText,
});
export type DraftsPublished = z.infer<typeof DraftsPublished>;

export const DraftsDiscarded = z.object({ ...receipt, discardedCount: z.int(), discarded: z.array(z.object(named)) });
export type DraftsDiscarded = z.infer<typeof DraftsDiscarded>;

export const PackageCommits = z.object({
  commits: z.array(
    z.object({
      id: z.string(),
      seq: z.int(),
      operation: z.string(),
      actor: z.string(),
      message: optionalText,
      createdAt: z.string(),
      itemCount: z.int(),
      items: z.array(z.object({ ...named, existedBefore: z.boolean(), prevVersion: z.int().nullable() })),
    }),
  ),
});
export type PackageCommits = z.infer<typeof PackageCommits>;

export const Reverted = z.object({
  ...receipt,
  revertedCount: z.int(),
  reverted: z.array(z.object({ ...named, action: z.enum(['restored', 'removed']) })),
  revertCommitId: optionalText,
});
export type Reverted = z.infer<typeof Reverted>;

export const RolledBack = z.object({ ...receipt, revertedCommits: z.array(z.string()), commitId: optionalText });
export type RolledBack = z.infer<typeof RolledBack>;

export const Bundle = z
  .object({ manifest: manifestSchema.optional(), packages: z.array(manifestSchema).optional() })
  .catchall(z.union([z.array(json), json]))
  .meta({ id: 'Bundle', description: 'Items under plural keys, such as `objects`' });
export type Bundle = z.infer<typeof Bundle>;

const packageChanges = z.array(z.object({ id: z.string(), action }));

export const Applied = z.object({
  ...receipt,
  commitId: optionalText,
  plan: z.string().describe('A digest of the changes and of what they replace'),
  changes: z.array(z.object({ ...named, action })),
  packages: packageChanges,
  unchanged: z.int(),
});
export type Applied = z.infer<typeof Applied>;

export const Plan = z.object({
  plan: optionalText,
  changes: z.array(ItemDifference),
  packages: packageChanges,
  unchanged: z.int(),
  findings: z.array(Finding),
  refusal: z.object({ code: z.string(), message: z.string() }).optional(),
});
export type Plan = z.infer<typeof Plan>;
