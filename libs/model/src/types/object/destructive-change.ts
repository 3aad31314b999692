import { own, quote } from '@metaledger/json';
import { type Field, fieldsWhere } from '../../fields/field';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';

const INTERCHANGEABLE = [
  ['text', 'textarea', 'markdown', 'html', 'code'],
  ['date', 'datetime'],
];

/** Changes to an object that put its records' values out of reach. A save or an apply needs `force` for them. */
export function destructiveChanges(before: ObjectBody, after: ObjectBody | undefined): Flaw[] {
  if (!after) return [loss('object_removed', '', `Object "${before.name}" would be removed.`)];
  const altered = fieldsWhere(before.fields, ({ type, required }, name) => {
    const field = own(after.fields, name);
    return field?.type !== type || field.required !== required;
  });
  if (altered.length === 0) return [];
  const added = fieldsWhere(after.fields, (_, name) => !Object.hasOwn(before.fields, name));
  return altered.flatMap(([name, was]) => {
    const field = own(after.fields, name);
    return field ? fieldLosses(name, was, field) : [removal(name, was, added)];
  });
}

/** A like field that is added in the same step may be the old one, but only the author knows. */
function removal(name: string, was: Field, added: readonly [string, Field][]): Flaw {
  const flaw = loss('field_removed', `fields.${name}`, `Field "${name}" would be removed.`);
  const like = added.filter(([, { type, reference }]) => type === was.type && reference === was.reference).slice(0, 3);
  if (like.length === 0) return flaw;
  const names = like.map(([other]) => quote(other)).join(' or ');
  return { ...flaw, hint: `If ${names} is its new name, give that field "renamedFrom": "${name}". ${flaw.hint}` };
}

function fieldLosses(name: string, was: Field, field: Field): Flaw[] {
  const [path, would] = [`fields.${name}`, `Field "${name}" would`];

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

export function loss(code: string, path: string, message: string): Flaw {
  const hint = 'Send force=true if you mean it. No record is destroyed, and a rollback brings the values back.';
  return { rule: 'destructive-change', code, path, message, hint };
}
