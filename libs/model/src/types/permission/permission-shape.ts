import { z } from 'zod';
import { closed, itemShape, maybe, open, snake } from '../../schema/shapes';

const scope = maybe.oneOf('own', 'own_and_reports', 'unit', 'unit_and_below', 'org');

const objectAccess = closed({
  allowCreate: maybe.boolean,
  allowRead: maybe.boolean,
  allowEdit: maybe.boolean,
  allowDelete: maybe.boolean,
  allowExport: maybe.boolean,
  allowTransfer: maybe.boolean,
  viewAllRecords: maybe.boolean,
  modifyAllRecords: maybe.boolean,
  readScope: scope,
  writeScope: scope,
});

const rowRule = closed(
  { name: z.string(), object: z.string(), operation: z.string() },
  'using check positions enabled label description tags',
);

export const permissionSchema = itemShape(
  {
    name: snake,
    objects: z.record(z.string(), objectAccess),
    label: maybe.text,
    isDefault: maybe.boolean,
    fields: z
      .record(
        z.string().regex(/^[^.]+\..+$/, 'Expected "object.field"'),
        closed({ readable: maybe.boolean, editable: maybe.boolean }),
      )
      .optional(),
    systemPermissions: maybe.strings,
    tabPermissions: maybe.object,
    rowLevelSecurity: z.array(rowRule).optional(),
    adminScope: open({ businessUnit: z.string() }).optional(),
  },
  'packageId managedBy',
);

export type PermissionBody = z.infer<typeof permissionSchema>;
