import { z } from 'zod';
import { parseExpression, TYPE } from '@metaledger/expressions';
import { isObject, own, valueAt } from '@metaledger/json';
import { cel } from '../../formulas/expressions';
import { fieldName, fieldWords, item, objectName, positionName, staticName } from '../../references/names';
import { all, choose, each, guess, itsKey, keys, ofObjectAt, part, type Reader, within } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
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

const permissionSchema = itemShape(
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

const FIELD_UNKNOWN = 'security-fls-unknown-field';

/** A key such as `deal.amount`. An object that is under `objects` too is reported there. */
const fieldGrant =
  (objects: unknown): Reader =>
  (place) => {
    const [object = '', ...names] = place.key.split('.');
    const named = item('object', FIELD_UNKNOWN);
    (isObject(objects) && own(objects, object) ? guess(named) : named)(part(place, object, 0));
    within({ object, rule: FIELD_UNKNOWN }, fieldName)(part(place, names.join('.'), object.length + 1));
  };

/** Older row rules are written in SQL. */
const LOOKS_LIKE_SQL = /(?<![=!<>])=(?!=)|<>|\b(AND|OR|NOT|IN|IS|LIKE)\b|\b(and|or|is null)\b/;

const rowCondition = choose((value) =>
  typeof value === 'string' && parseExpression(value).fault && LOOKS_LIKE_SQL.test(value)
    ? fieldWords
    : cel({ gives: [TYPE.bool], hasBareFields: true }),
);

export const permissionType: MetadataType<PermissionBody> = {
  name: 'permission',
  isNotRun: true,
  schema: permissionSchema,
  perOrganization: true,
  references: all(
    keys({ objects: each(itsKey(choose((name) => name !== '*' && objectName))) }),
    choose((permission) => keys({ fields: each(itsKey(fieldGrant(valueAt(permission, 'objects')))) })),
    keys({
      rowLevelSecurity: each(
        ofObjectAt(
          'object',
          keys({ object: staticName(objectName), 'using check': rowCondition, positions: each(positionName) }),
        ),
      ),
      tabPermissions: guess(each(itsKey(item('app')))),
      systemPermissions: guess(each(item('capability'))),
      adminScope: keys({ assignablePermissionSets: guess(each(item('permission'))) }),
    }),
  ),
};
