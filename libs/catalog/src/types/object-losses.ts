import type { Flaw } from '../finding';
import { own } from '../json/json';
import type { Field } from './field';
import { valueKindOf } from './field-values';
import { datasourceOf, type ObjectBody } from './object-shape';

const INTERCHANGEABLE = [
  ['text', 'textarea', 'markdown', 'html', 'code'],
  ['date', 'datetime'],
];

const loss = (code: string, path: string, message: string): Flaw => ({
  rule: 'destructive-change',
  code,
  path,
  message,
  hint: 'Send force=true if you mean it. No record is destroyed, and a rollback brings the values back.',
});

const hidden = (path: string, message: string): Flaw => ({
  rule: 'values-hidden',
  severity: 'warning',
  path,
  message,
  hint: 'Nothing is copied or destroyed. A rollback shows them again.',
});

export function objectLosses(before: ObjectBody, after: ObjectBody | undefined): Flaw[] {
  if (!after) return [loss('object_removed', '', `Object "${before.name}" would be removed.`)];
  const losses: Flaw[] = [];
  if (datasourceOf(before) !== datasourceOf(after))
    losses.push(hidden('datasource', `The records stay in the datasource "${datasourceOf(before)}".`));
  for (const name in before.fields) {
    const was = before.fields[name] as Field;
    const field = own(after.fields, name);
    if (!field) losses.push(loss('field_removed', `fields.${name}`, `Field "${name}" would be removed.`));
    if (field && changesType(was, field)) {
      losses.push(
        loss(
          'field_type_change',
          `fields.${name}.type`,
          `Field "${name}" would change from ${was.type} to ${field.type}.`,
        ),
      );
    }
    if (field?.type === was.type && field.multiple !== was.multiple && valueKindOf(field) !== valueKindOf(was)) {
      losses.push(
        hidden(`fields.${name}.multiple`, `Field "${name}" changes between one value and a list, and starts empty.`),
      );
    }
    if (field?.required && !was.required && (field.defaultValue ?? null) === null) {
      losses.push(
        loss(
          'field_required_no_default',
          `fields.${name}.required`,
          `Field "${name}" would become required with no default.`,
        ),
      );
    }
  }
  return losses;
}

const changesType = (before: Field, after: Field): boolean =>
  before.type !== after.type &&
  !INTERCHANGEABLE.some((family) => family.includes(before.type) && family.includes(after.type));
