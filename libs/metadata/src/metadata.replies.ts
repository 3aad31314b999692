import { z } from 'zod';
import type { BodyOf } from '@metaledger/model';
import {
  difference,
  FindingReply,
  ItemAction,
  ItemDifference,
  json,
  named,
  optionalText,
  origin,
  partRenames,
  range,
  receipt,
} from '@metaledger/requests';

export const Types = z.object({
  types: z.array(z.string()),
  entries: z.array(
    z.object({
      type: z.string(),
      label: z.string(),
      allowRuntimeCreate: z.boolean(),
      allowOrgOverride: z.boolean().describe("An organization's copy can replace the environment's item"),
      allowOrgCreate: z.boolean().describe('An organization can have items of its own'),
      schema: json,
    }),
  ),
});
export type Types = z.infer<typeof Types>;

export const ItemList = z.object({ type: z.string(), items: z.array(json), total: z.int() });
export type ItemList<Type extends string = string> = Omit<z.infer<typeof ItemList>, 'items'> & {
  items: BodyOf<Type>[];
};

export const Item = z.object({
  ...named,
  item: json,
  version: z.string().describe('The hash of the stored body'),
  origin,
  packageId: optionalText,
  definedIn: optionalText.describe('The file of a code item'),
  container: optionalText.describe('The view container that yields this entry'),
  draftedBy: optionalText.describe('For a draft, the actor who saved it last'),
  editable: z.boolean(),
  deletable: z.boolean(),
});
export type Item<Type extends string = string> = Omit<z.infer<typeof Item>, 'item'> & { item: BodyOf<Type> };

export const Layers = z.object({
  ...named,
  code: json.nullable(),
  overlay: json.nullable(),
  effective: json.nullable(),
  environment: json.nullable().describe("The environment's stored body"),
  base: json.nullable().describe("For an organization's copy, the environment's body that it started from"),
});
export type Layers = z.infer<typeof Layers>;

const link = z.object({ ...named, path: z.string(), range });
const through = z.object({ ...named, field: optionalText }).describe('What it uses, if it is no direct dependant');
export const References = z.object({
  references: z.array(link.extend({ through: through.optional() })).describe('What depends on this item'),
  uses: z.array(link).describe('What this item depends on'),
  erased: z.array(z.object(named)).optional().describe('In the past: erased items, which may have depended on it too'),
});
export type References = z.infer<typeof References>;

export const Saved = z.object({
  ...receipt,
  version: z.string(),
  state: z.enum(['draft', 'active']),
  message: z.string(),
  restoredFromVersion: z.int().optional(),
  edits: z
    .array(ItemDifference)
    .optional()
    .describe('In a dry run that renames something: what would differ in each item'),
});
export type Saved = z.infer<typeof Saved>;

export const Refreshed = z.object({
  ...receipt,
  wasStale: z.boolean().describe('False if there was nothing to merge'),
  name: z.string().describe('The name of the draft, which follows a rename of its item'),
  version: z.string(),
  item: json.describe("The merged draft. Where a conflict is open, it has the draft's value"),
  conflicts: z
    .array(
      z.object({
        path: z.string(),
        base: z.unknown().optional(),
        draft: z.unknown().optional(),
        live: z.unknown().optional(),
      }),
    )
    .describe('In a dry run, those that `take` does not settle'),
});
export type Refreshed = z.infer<typeof Refreshed>;

export const Removed = z.object({
  ...receipt,
  reset: z.boolean().describe('False when nothing was there'),
  message: z.string(),
});
export type Removed = z.infer<typeof Removed>;

export const Renamed = z.object({
  ...receipt,
  commitId: optionalText,
  changes: z.array(ItemAction),
  edits: z.array(ItemDifference).optional().describe('In a dry run: what would differ in each item'),
});
export type Renamed = z.infer<typeof Renamed>;

export const Erased = z.object({
  success: receipt.success,
  seq: receipt.seq,
  dryRun: receipt.dryRun,
  access: receipt.access,
  erased: z.array(z.int()).describe('The versions whose bodies this erased'),
  others: z
    .array(z.object({ ...named, seq: z.int(), version: z.int().optional(), change: optionalText }))
    .describe("Up to 1,000 more places that it erased: other items' versions, finished changes, and else code"),
  kept: z
    .array(z.object({ version: z.int().optional(), reason: z.string() }))
    .describe('The bodies that are in use, and stay'),
  physical: z.boolean().describe('Whether the bytes are gone from the store. If not, they are only never served'),
});
export type Erased = z.infer<typeof Erased>;

export const History = z.object({
  events: z.array(
    z.object({
      seq: z.int(),
      version: z.int(),
      op: z.enum(['create', 'update', 'rename', 'publish', 'revert', 'delete', 'discard']),
      state: z.enum(['draft', 'active']),
      ref: z.object({ org: z.string().nullable(), type: z.string(), name: z.string() }),
      hash: z.string().nullable(),
      parentHash: z.string().nullable(),
      erased: z.boolean().optional(),
      renamedFrom: optionalText,
      renamed: partRenames.optional(),
      actor: z.string(),
      message: optionalText,
      ts: z.string(),
    }),
  ),
});
export type History = z.infer<typeof History>;

export const VersionDiff = z.object({ ...named, fromVersion: z.int(), toVersion: z.int(), ...difference });
export type VersionDiff = z.infer<typeof VersionDiff>;

export const Audit = z.object({
  events: z.array(
    z.object({
      occurredAt: z.string(),
      actor: z.string(),
      operation: z.string(),
      outcome: z.enum(['allowed', 'denied']),
      code: z.string().nullable(),
      seq: z.int().optional(),
    }),
  ),
});
export type Audit = z.infer<typeof Audit>;

export const Drafts = z.object({
  drafts: z.array(
    z.object({
      ...named,
      organizationId: z.string().nullable(),
      packageId: z.string().nullable(),
      updatedAt: z.string(),
      updatedBy: z.string(),
    }),
  ),
  total: z.int(),
});
export type Drafts = z.infer<typeof Drafts>;

export const Diagnostics = z.object({
  entries: z.array(z.object({ ...named, findings: z.array(FindingReply) })),
  total: z.int(),
});
export type Diagnostics = z.infer<typeof Diagnostics>;

export const Summary = z.object({
  ...named,
  label: optionalText,
  origin,
  packageId: optionalText,
  served: z.boolean().describe('False for an item that is only a draft, or whose package is disabled'),
  draft: z.boolean(),
  shadowed: z.boolean().describe("Code hides a stored item of this name, or the environment an organization's object"),
  errors: z.int(),
  warnings: z.int(),
});
export type Summary = z.infer<typeof Summary>;

export const Search = z.object({
  items: z.array(Summary),
  total: z.int(),
  types: z.record(z.string(), z.int()),
  organizations: z.array(z.string()),
});
export type Search = z.infer<typeof Search>;
