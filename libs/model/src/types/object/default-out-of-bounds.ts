import { quote } from '@metaledger/json';
import { addressFlaw } from '../../fields/addresses';
import { type Field, fieldsWhere, isComputedDefault } from '../../fields/field';
import { boundsFlaw, type ValueFlaw, valueKindOf } from '../../fields/field-values';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';

/** A default that breaks its own field's bounds or format would refuse every record that leaves the field out. */
export function defaultOutOfBounds({ fields }: ObjectBody): Flaw[] {
  return fieldsWhere(fields, ({ defaultValue }) => defaultValue !== undefined).flatMap(([name, field]) => {
    const flaw = flawOfDefault(field);
    if (!flaw) return [];
    const message = `The default of ${quote(name)} ${flaw.message}.`;
    return {
      rule: 'default-out-of-bounds',
      path: `fields.${name}.defaultValue`,
      message,
      hint: 'Give a default that the field can hold.',
    };
  });
}

function flawOfDefault(field: Field): ValueFlaw | undefined {
  const { type, defaultValue } = field;
  if (isComputedDefault(defaultValue) || !['text', 'number'].includes(valueKindOf(field))) return undefined;
  const misfit = typeof defaultValue === 'string' ? addressFlaw(type, defaultValue) : undefined;
  return misfit ?? boundsFlaw(field, defaultValue);
}
