import { z } from 'zod';
import { ACTIONS, identitiesSchema, manifestSchema, PART_KINDS } from '@metaledger/model';

/** What the replies of several features share. A reply's schema types its service and describes it in OpenAPI. */

export const json = z.record(z.string(), z.unknown());
export const optionalText = z.string().optional();
export const named = { type: z.string(), name: z.string(), organizationId: optionalText };
export const origin = z.enum(['code', 'runtime']);

export const range = z.object({ start: z.int(), end: z.int() }).optional().describe('A part of the text at `path`');

export const FindingReply = z
  .object({
    rule: z.string(),
    severity: z.enum(['error', 'warning']),
    code: z.string(),
    item: z.object(named),
    path: z.string(),
    message: z.string(),
    hint: z.string(),
    range,
    count: z.int().optional().describe('How many records it is about'),
    metByDraft: z.boolean().optional().describe("In a draft's advisories: another draft has what is missing"),
  })
  .meta({ title: 'Finding' });

export const organizations = z
  .array(
    z
      .object({
        ...named,
        organizationId: z.string(),
        outcome: z.enum(['merged', 'set_aside', 'renamed']),
        field: optionalText.describe('The field that is renamed, unless the item itself is'),
        to: optionalText.describe('The new name'),
        parts: z.array(z.string()).optional().describe('What is set aside, if the rest of the item stays'),
        version: z
          .int()
          .optional()
          .describe('For an item that is set aside, the version in its history that has its body'),
      })
      .meta({ title: 'OrganizationOutcome' }),
  )
  .optional()
  .describe("With `organizations=merge`, what becomes of organizations' items");

export const accessActions = z.array(z.enum(ACTIONS));

const AccessChange = z
  .object({
    permissionSet: z.string(),
    organizationId: optionalText,
    object: z.string(),
    field: optionalText,
    gained: accessActions.describe('What its holders can do now, or on records that they could not'),
    lost: accessActions,
    rows: z.array(z.object({ action: z.enum(ACTIONS), before: z.string(), after: z.string() })).optional(),
    positions: z.array(z.string()).optional().describe('Only for holders with one of these positions'),
    together: optionalText.describe('Only for holders of this other set too'),
    text: z.string().describe('All of it in words'),
  })
  .meta({ title: 'AccessChange' });

export const accessKeys = {
  access: z.array(AccessChange).optional().describe('Who would gain or lose access to records. Gains come first'),
  moreAccess: z.int().optional().describe('How many further entries `access` has no room for'),
};

export type AccessKeys = z.infer<z.ZodObject<typeof accessKeys>>;

export const receipt = {
  ...accessKeys,
  success: z.boolean(),
  seq: z.int(),
  dryRun: z.boolean().optional(),
  advisories: z.array(FindingReply).optional(),
  organizations,
};

const value = z.object({ path: z.string(), value: z.unknown() });
export const difference = {
  added: z.array(value),
  removed: z.array(value),
  changed: z.array(z.object({ path: z.string(), from: z.unknown(), to: z.unknown() })),
};

export const action = z.enum(['create', 'update', 'rename', 'delete']);

export const partRenames = z.array(z.object({ part: z.enum(PART_KINDS), from: z.string(), to: z.string() })).readonly();

export const ItemAction = z
  .object({
    ...named,
    action,
    renamedFrom: optionalText.describe('The name that the item had until now'),
    renamed: partRenames.optional().describe('The fields, measures and dimensions that take other names'),
  })
  .meta({ title: 'ItemAction' });
export type ItemAction = z.infer<typeof ItemAction>;

export const ItemDifference = ItemAction.extend({
  ...difference,
  erased: z.boolean().optional().describe('A body was erased, so what differs cannot be shown'),
}).meta({ title: 'ItemDifference' });
export type ItemDifference = z.infer<typeof ItemDifference>;

export const BundleReply = z
  .object({
    manifest: manifestSchema.optional(),
    packages: z.array(manifestSchema).optional(),
    identities: identitiesSchema.optional().describe('Tells another server what was renamed'),
  })
  .catchall(z.union([z.array(json), json]))
  .meta({ title: 'Bundle', description: 'Items under plural keys, such as `objects`' });
export type BundleReply = z.infer<typeof BundleReply>;

export const fieldFlaws = z
  .array(
    z.object({
      field: z.string(),
      code: z.string(),
      message: z.string(),
      rule: optionalText,
      index: z.int().optional(),
    }),
  )
  .optional();
