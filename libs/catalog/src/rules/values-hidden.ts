import type { Flaw } from '../finding';
import { own } from '../json/json';
import { valueAt } from '../references/reader';
import { words } from '../schema/shapes';
import { type DatasourceBody, isManaged } from '../types/datasource/datasource-shape';
import { fieldsWhere } from '../types/object/field';
import { isLookup } from '../types/object/field-paths';
import { valueKindOf } from '../types/object/field-values';
import { datasourceOf, type ObjectBody } from '../types/object/object-shape';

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
      const message = `Field "${name}" points at "${field.reference}" in place of "${was.reference}", and starts empty.`;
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

/** The keys of a datasource that say where its records are. */
const PLACE = words('driver config.filename config.url config.host config.database config.schema');

/** The same for a managed datasource that is pointed at another database. */
export function recordsLeftBehind(before: DatasourceBody, after: DatasourceBody | undefined): Flaw[] {
  const path = after && isManaged(before) && PLACE.find((key) => valueAt(before, key) !== valueAt(after, key));
  return path ? [hidden(path, 'If this is another database, the records stay in the one that it had.')] : [];
}
