import { own } from '@metaledger/json';
import { fieldsWhere } from '../../fields/field';
import { isLookup } from '../../fields/field-paths';
import { valueKindOf } from '../../fields/field-values';
import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';

/** Warns of a change after which an object's records, or a field's values, are read from another place. */
export function valuesHidden(before: ObjectBody, after: ObjectBody | undefined): Flaw[] {
  if (!after) return [];
  const flaws: Flaw[] = [];
  if (datasourceOf(before) !== datasourceOf(after))
    flaws.push(hidden('datasource', `The records stay in the datasource "${datasourceOf(before)}".`));
  const altered = fieldsWhere(before.fields, ({ reference, multiple }, name) => {
    const field = own(after.fields, name);
    return field?.reference !== reference || field?.multiple !== multiple;
  });
  for (const [name, was] of altered) {
    const field = own(after.fields, name);
    if (field && isLookup(field) && isLookup(was) && field.reference !== was.reference) {
      const message = `Field "${name}" points at "${field.reference}" in place of "${was.reference}", so its present values are hidden.`;
      flaws.push(hidden(`fields.${name}.reference`, message));
    }
    if (field?.type !== was.type || valueKindOf(field) === valueKindOf(was)) continue;
    const message = `Field "${name}" changes between one value and a list, and starts empty.`;
    flaws.push(hidden(`fields.${name}.multiple`, message));
  }
  return flaws;
}

function hidden(path: string, message: string): Flaw {
  const hint = 'Nothing is copied or destroyed. A rollback shows them again.';
  return { rule: 'values-hidden', severity: 'warning', path, message, hint };
}
