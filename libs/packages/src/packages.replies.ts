import { z } from 'zod';
import { manifestSchema } from '@metaledger/model';
import { FindingReply, named, optionalText, receipt } from '@metaledger/requests';

export const PackageRow = z
  .object({
    manifest: manifestSchema,
    status: z.enum(['installed', 'disabled']),
    enabled: z.boolean(),
    writable: z.boolean(),
    installedAt: z.string().nullable(),
    updatedAt: z.string().nullable(),
  })
  .meta({ title: 'Package' });
export type PackageRow = z.infer<typeof PackageRow>;

export const Packages = z.object({ packages: z.array(PackageRow), total: z.int() });
export type Packages = z.infer<typeof Packages>;

export const PackageChanged = PackageRow.extend(receipt);
export type PackageChanged = z.infer<typeof PackageChanged>;

const plan = optionalText.describe('A digest of the drafts, for `expect`');

export const DraftsPublished = z.object({
  ...receipt,
  outcome: z.enum(['published', 'refused', 'nothing_to_publish']),
  publishedCount: z.int(),
  failedCount: z.int(),
  published: z.array(z.object({ ...named, version: z.string() })),
  failed: z.array(
    z.object({ ...named, code: z.string(), error: z.string(), issues: z.array(FindingReply).optional() }),
  ),
  commitId: optionalText,
  plan,
});
export type DraftsPublished = z.infer<typeof DraftsPublished>;

export const DraftsDiscarded = z.object({
  ...receipt,
  discardedCount: z.int(),
  discarded: z.array(z.object(named)),
  plan,
});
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
