import { isObject, own, valueAt } from '@metaledger/json';
import { fieldName, item, objectName, positionName, staticName } from '../../references/names';
import {
  all,
  choose,
  each,
  guess,
  itsKey,
  keys,
  ofObjectAt,
  part,
  type Reader,
  warning,
  within,
} from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { ruleCondition } from './access-rule-invalid';
import { scopesNeedHierarchy } from './needs-hierarchy';
import { type PermissionBody, permissionSchema } from './permission-shape';
import { rowRuleInvalid } from './row-rules';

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

const rowRule = ofObjectAt(
  'object',
  keys({ object: staticName(objectName), 'using check': ruleCondition, positions: each(positionName) }),
);

export const permissionType: MetadataType<PermissionBody> = {
  name: 'permission',
  schema: permissionSchema,
  perOrganization: true,
  inspect: (set) => [...rowRuleInvalid(set), ...scopesNeedHierarchy(set)],
  references: all(
    keys({ objects: each(itsKey(choose((name) => name !== '*' && objectName))) }),
    choose((permission) => keys({ fields: each(itsKey(fieldGrant(valueAt(permission, 'objects')))) })),
    keys({
      rowLevelSecurity: each(choose((rule) => (valueAt(rule, 'enabled') === false ? warning(rowRule) : rowRule))),
      tabPermissions: guess(each(itsKey(item('app')))),
      systemPermissions: guess(each(item('capability'))),
      adminScope: keys({ assignablePermissionSets: guess(each(item('permission'))) }),
    }),
  ),
};
