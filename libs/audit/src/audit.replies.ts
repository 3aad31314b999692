import { z } from 'zod';
import { action, difference, ItemDifference, json, named, optionalText, partRenames } from '@metaledger/requests';

export const Head = z.object({ seq: z.int(), hash: z.string() });
export type Head = z.infer<typeof Head>;

const keys = z.record(z.string(), z.string()).optional();

export const LogEvent = z.object({
  event: z.string(),
  type: optionalText,
  name: optionalText,
  organizationId: optionalText,
  packageId: optionalText,
  fromPackageId: optionalText,
  version: z.int().optional(),
  hash: optionalText,
  parentHash: optionalText,
  baseHash: optionalText,
  draftedBy: optionalText,
  follows: z.boolean().optional().describe('Nobody edited the item, which follows a rename or an upgrade'),
  move: z.boolean().optional(),
  restoredFromVersion: z.int().optional(),
  formerTargets: keys,
  renamedFrom: optionalText,
  renamedTo: optionalText,
  renamedParts: partRenames.optional(),
  formerNames: z.array(z.string()).readonly().optional(),
  pinned: z.array(z.string()).readonly().optional().describe('The keys of the body that renames have written down'),
  storage: z
    .object({ table: z.string(), columns: keys, heir: optionalText, formerColumns: keys })
    .optional()
    .describe("The keys of an object's table and columns"),
  of: optionalText.describe('The identity of the item whose parts it is about'),
  identities: json.optional().describe('Which thing each name stands for'),
  keys: keys.describe('The keys of tables or columns, by identity'),
  exported: z.boolean().optional(),
  redeployed: z.boolean().optional(),
  copiedFrom: optionalText,
  setAside: z
    .array(
      z.object({
        version: z.int(),
        rule: z.string(),
        target: optionalText,
        parts: z.array(z.string()).readonly().optional(),
      }),
    )
    .readonly()
    .optional(),
  part: optionalText,
  from: optionalText,
  to: optionalText,
  renames: z
    .array(z.object({ part: optionalText, from: z.string(), to: z.string() }))
    .readonly()
    .optional(),
  manifest: json.optional(),
  policy: z.object({ refuse: z.array(z.string()).readonly(), requiredApprovals: z.int().optional() }).optional(),
  change: optionalText,
  changeOrganizationId: optionalText,
  command: optionalText.describe('The command that edited a change'),
  digest: optionalText,
  authors: z.array(z.string()).readonly().optional(),
  approvers: z.array(z.string()).readonly().optional(),
  itemCount: z.int().optional(),
  versions: z.array(z.int()).readonly().optional().describe('The versions that an erasure took'),
  bodies: z
    .array(z.object({ hash: z.string(), seqs: z.array(z.int()).readonly(), extend: optionalText }))
    .readonly()
    .optional()
    .describe('The erased bodies, and the commits that held them'),
  keyId: optionalText,
});
export type LogEvent = z.infer<typeof LogEvent>;

export const LogCommit = Head.extend({
  v: z.int().describe('The version of the stored format'),
  id: z.string(),
  ts: z.string(),
  prevHash: z.string(),
  actor: z.string(),
  credential: z.object({ tokenId: optionalText, issuer: optionalText, subject: optionalText }).optional(),
  requestId: optionalText,
  command: z.string(),
  message: optionalText,
  force: z.boolean().optional(),
  override: z.boolean().optional().describe('An admin did without the approvals that the policy requires'),
  code: z.string().describe("The fingerprint of the node's code definitions"),
  reverts: z.int().optional().describe('The commit that a revert undid'),
  rollsBackTo: z.int().optional().describe('The commit that a package was rolled back to'),
  events: z.array(LogEvent),
  eventCount: z.int().optional().describe('With `maxEvents`, how many events it has in all'),
  affected: z
    .array(z.object({ ...named, packageId: optionalText }))
    .optional()
    .describe("Up to 100 of the filter's items that it changed through code, a package, an extension or a container"),
}).meta({ title: 'Commit' });
export type LogCommit = z.infer<typeof LogCommit>;

export const LogPage = z.object({
  commits: z.array(LogCommit),
  head: Head,
  hasMore: z.boolean(),
  since: optionalText.describe('The instant that `since` was taken for'),
  until: optionalText.describe('The instant that `until` was taken for'),
});
export type LogPage = z.infer<typeof LogPage>;

export const CommitEvents = z.object({ events: z.array(LogEvent), total: z.int() });
export type CommitEvents = z.infer<typeof CommitEvents>;

export const ServedDifference = ItemDifference.extend({
  action: z.enum([...action.options, 'disable', 'enable']).describe('The last two are the doing of its package'),
  shadowed: z.boolean().optional().describe('It is stored, but another item is served under its name'),
}).meta({ title: 'ServedDifference' });
export type ServedDifference = z.infer<typeof ServedDifference>;

export const SettingDifference = z.object({
  setting: z.enum(['policy', 'package']),
  packageId: optionalText,
  action: ServedDifference.shape.action,
  ...difference,
});
export type SettingDifference = z.infer<typeof SettingDifference>;

export const LogDiff = z.object({
  from: z.int(),
  to: z.int(),
  changes: z.array(ServedDifference),
  total: z.int(),
  settings: z.array(SettingDifference).optional().describe('With no filter, the policy and the packages that differ'),
});
export type LogDiff = z.infer<typeof LogDiff>;

export const Refusals = z.object({
  refusals: z.array(
    z.object({
      id: z.string().describe('Give the last one as `before` for the next page'),
      ts: z.string(),
      actor: z.string(),
      command: z.string(),
      type: optionalText,
      name: optionalText,
      organizationId: optionalText,
      packageId: optionalText,
      change: optionalText,
      tokenId: optionalText,
      tokenName: optionalText,
      commitSeq: z.int().optional(),
      commitId: optionalText,
      datasource: optionalText,
      table: optionalText,
      code: z.string(),
      rules: z.array(z.string()),
      requestId: optionalText,
      items: z.array(z.object(named)).optional().describe('The items that its findings name'),
      bundle: z.array(z.object(named)).optional().describe('The first 1,000 items of a bundle'),
      bundleSize: z.int().optional(),
      count: z.int().optional().describe('Set when the entry stands for this many refusals'),
    }),
  ),
  hasMore: z.boolean(),
});
export type Refusals = z.infer<typeof Refusals>;

export const Consistency = z.object({ proof: z.array(z.string()).describe('The hashes of RFC 6962, in base64') });
export type Consistency = z.infer<typeof Consistency>;
