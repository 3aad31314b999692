import { quote } from '@metaledger/json';
import {
  Definition,
  fieldNamesOf,
  fieldPathsIn,
  hasPart,
  itemRef,
  type PermissionBody,
  type RawFinding,
  ruleExpression,
  SYSTEM_FIELDS,
} from '@metaledger/model';
import type { Inspection } from '../edits/trial';
import { setsOf } from './grants';
import { PERMISSION_SET, setInForce } from './served-rules';

const RULE = 'access-rule-invalid';

/** The names of fields in a set's row rules for `*`, which no reference ties to an object. */
function looseNames(definition: Definition | undefined): { at: number; names: string[] }[] {
  const rules = definition?.wellFormed ? ((definition.body as PermissionBody).rowLevelSecurity ?? []) : [];
  return rules.flatMap(({ object, enabled, using, check }, at) => {
    if (object !== '*' || enabled === false) return [];
    const terms = [using, check].flatMap((condition) => ruleExpression(condition)?.term ?? []);
    return terms.flatMap(fieldPathsIn).map((path) => ({ at, names: fieldNamesOf(path) }));
  });
}

/** Such a rule cannot follow the rename of one object's field, and would then open other records. */
export const renamedUnderRule: Inspection = ({ proposal, after }) => {
  const renames = proposal.renamed?.renames.all.filter(({ part }) => part === 'field') ?? [];
  if (renames.length === 0) return [];
  return setsOf(after, undefined).flatMap(({ name, organizationId }) =>
    looseNames(setInForce(after, name, organizationId)?.definition).flatMap(({ at, names }) => {
      const rename = renames.find(
        (one) =>
          (names.includes(one.from) || names.includes(one.to)) &&
          (one.organizationId ?? organizationId) === (organizationId ?? one.organizationId),
      );
      if (!rename) return [];
      const message = `A row rule for every object reads ${quote(names.join('.'))}, and cannot follow the rename of ${quote(rename.from)} in ${quote(rename.name)} alone.`;
      const hint = 'Give that rule to each object by its name first, or keep the name.';
      return {
        rule: RULE,
        item: itemRef(PERMISSION_SET, name, organizationId),
        path: `rowLevelSecurity.${at}`,
        message,
        hint,
      };
    }),
  );
};

export const fieldOfNoObject: Inspection = ({ effective, after }) =>
  effective.flatMap(({ ref, definition }) =>
    (ref.type === PERMISSION_SET ? looseNames(definition) : []).flatMap(
      ({ at, names: [field = ''] }): RawFinding | [] => {
        const has = (name: string): boolean =>
          hasPart(after.served(itemRef('object', name, ref.organizationId))?.definition.body, 'field', field);
        if (SYSTEM_FIELDS.includes(field) || [...after.names('object', ref.organizationId)].some(has)) return [];
        const message = `No object has the field ${quote(field)}, so this rule matches no record.`;
        return {
          rule: RULE,
          severity: 'warning',
          item: ref,
          path: `rowLevelSecurity.${at}`,
          message,
          hint: 'Check its spelling.',
        };
      },
    ),
  );
