import { z } from 'zod';
import { membershipKeys } from '@metaledger/access';
import { accessActions, optionalText } from '@metaledger/requests';

const rows = z
  .object({ read: optionalText, edit: optionalText, delete: optionalText })
  .describe('Which records, in words');

export const MyPermissions = z.object({
  name: z.string(),
  organizationId: optionalText,
  isMember: z.boolean().describe('Whether permission sets decide, and not roles'),
  permissionSets: z.array(z.string()).describe('Those of its sets that are in force'),
  positions: z.array(z.string()),
  systemPermissions: z.array(z.string()),
  objects: z
    .record(
      z.string(),
      z.object({
        allowRead: z.boolean(),
        allowCreate: z.boolean(),
        allowEdit: z.boolean(),
        allowDelete: z.boolean(),
        allowTransfer: z.boolean(),
        rows,
      }),
    )
    .describe('The objects on which it may do anything'),
  fields: z
    .record(z.string(), z.object({ readable: z.boolean(), editable: z.boolean() }))
    .describe('The hidden and the read-only fields, as `object.field`'),
});
export type MyPermissions = z.infer<typeof MyPermissions>;

export const Explanation = z.object({
  allowed: z.boolean(),
  member: z.string(),
  permissionSets: z.array(z.string()),
  positions: z.array(z.string()),
  reasons: z.array(
    z.object({ about: z.enum(['caller', 'object', 'record', 'field']), allows: z.boolean(), message: z.string() }),
  ),
});
export type Explanation = z.infer<typeof Explanation>;

const allowed = { organizationId: optionalText, object: z.string(), field: optionalText, allows: accessActions, rows };

const Grant = z
  .object({
    permissionSet: z.string(),
    ...allowed,
    requires: z.array(z.string()).describe('The system permissions that its holder also needs, from another set'),
    hiddenFields: z.array(z.string()),
    readOnlyFields: z.array(z.string()),
    positions: z
      .array(z.object({ position: z.string(), rows }))
      .describe('The positions whose holders reach other records, because of a row rule'),
  })
  .meta({ title: 'Grant' });
export type Grant = z.infer<typeof Grant>;

export const Grants = z.object({
  permissionSets: z.array(z.object({ name: z.string(), organizationId: optionalText })),
  grants: z.array(Grant).describe('What each set gives by itself, on the objects that it opens or restricts'),
});
export type Grants = z.infer<typeof Grants>;

const Holder = z
  .object({
    actor: z.string(),
    kind: z.enum(['member', 'service', 'admin']),
    tokenId: z.string(),
    ...membershipKeys,
    ...allowed,
  })
  .meta({ title: 'Holder' });
export type Holder = z.infer<typeof Holder>;

export const AccessReport = Grants.extend({
  seq: z.int().describe('The commit whose definitions it is about'),
  at: z.string().describe('The instant whose tokens it is about'),
  holders: z.array(Holder),
  notes: z.array(z.string()).describe('What it cannot know'),
});
export type AccessReport = z.infer<typeof AccessReport>;
