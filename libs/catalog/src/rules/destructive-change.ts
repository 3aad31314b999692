import type { Flaw } from '../finding';
import { own } from '../json/json';
import type { Field } from '../types/object/field';
import type { ObjectBody } from '../types/object/object-shape';

const INTERCHANGEABLE = [
  ['text', 'textarea', 'markdown', 'html', 'code'],
  ['date', 'datetime'],
];

/** Changes to an object that put its records' values out of reach. A save or an apply needs `force` for them. */
export function destructiveChanges(before: ObjectBody, after: ObjectBody | undefined): Flaw[] {
  if (!after) return [loss('object_removed', '', `Object "${before.name}" would be removed.`)];
  return Object.entries(before.fields).flatMap(([name, was]) => fieldLosses(name, was, own(after.fields, name)));
}

function fieldLosses(name: string, was: Field, field: Field | undefined): Flaw[] {
  if (field?.type === was.type && field.required === was.required) return [];
  const [path, would] = [`fields.${name}`, `Field "${name}" would`];
  if (!field) return [loss('field_removed', path, `${would} be removed.`)];
  const losses: Flaw[] = [];
  if (
    was.type !== field.type &&
    !INTERCHANGEABLE.some((types) => types.includes(was.type) && types.includes(field.type))
  )
    losses.push(loss('field_type_change', `${path}.type`, `${would} change from ${was.type} to ${field.type}.`));
  if (field.required && !was.required && (field.defaultValue ?? null) === null)
    losses.push(loss('field_required_no_default', `${path}.required`, `${would} become required with no default.`));
  return losses;
}

function loss(code: string, path: string, message: string): Flaw {
  const hint = 'Send force=true if you mean it. No record is destroyed, and a rollback brings the values back.';
  return { rule: 'destructive-change', code, path, message, hint };
}
