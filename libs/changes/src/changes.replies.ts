import { z } from 'zod';
import {
  accessKeys,
  FindingReply,
  ItemAction,
  ItemDifference,
  named,
  optionalText,
  organizations,
  receipt,
} from '@metaledger/requests';

export const ChangeSummary = z
  .object({
    name: z.string(),
    organizationId: optionalText,
    title: optionalText,
    description: optionalText,
    status: z.enum(['open', 'merged', 'closed']),
    authors: z.array(z.string()).describe('Everyone who has edited, resolved or dropped something in it'),
    itemCount: z.int(),
    openedBy: z.string(),
    openedAt: z.string(),
    updatedAt: z.string(),
    endedBy: optionalText.describe('Who merged or closed it'),
  })
  .meta({ title: 'ChangeSummary' });
export type ChangeSummary = z.infer<typeof ChangeSummary>;

export const Changes = z.object({ changes: z.array(ChangeSummary), total: z.int() });
export type Changes = z.infer<typeof Changes>;

const remark = z.object({ actor: z.string(), ts: z.string(), message: optionalText });

const side = z.unknown().optional().describe('Absent where that side has no value');
const conflict = z.object({
  item: z.object(named),
  path: z.string(),
  base: side,
  change: side,
  live: side,
  isOrder: z.boolean().optional().describe("The values are the orders of a list's entries"),
});

export const Change = ChangeSummary.extend({
  digest: z.string().describe('It covers the edits of the change. An approval is for one digest'),
  items: z.array(ItemDifference).describe('What the merge would do, or did'),
  packages: z.array(ItemDifference).describe('The same for packages, under the type `_package`'),
  hiddenItems: z.int().describe('How many of its items the caller may not read'),
  conflicts: z.array(conflict),
  resolutions: z
    .array(conflict.extend({ take: z.enum(['change', 'live']) }))
    .describe('The conflicts that are settled'),
  findings: z.array(FindingReply),
  ...accessKeys,
  approvals: z.array(remark.extend({ current: z.boolean() })),
  missingApprovals: z.int(),
  comments: z.array(remark),
  mergeable: z.boolean().describe('It has no conflict and no error, and enough approvals'),
  needsForce: z.boolean().describe('Its merge is a destructive change'),
  organizations,
  endedAtSeq: z.int().optional().describe('The commit that merged or closed it'),
}).meta({ title: 'Change' });
export type Change = z.infer<typeof Change>;

export const ChangeOpened = Change.extend(receipt);
export type ChangeOpened = z.infer<typeof ChangeOpened>;

export const ChangeUpdated = z.object(receipt);
export type ChangeUpdated = z.infer<typeof ChangeUpdated>;

export const ChangeMerged = z.object({
  ...receipt,
  commitId: optionalText,
  changes: z.array(ItemAction),
});
export type ChangeMerged = z.infer<typeof ChangeMerged>;
