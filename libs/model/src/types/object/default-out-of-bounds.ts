import { quote } from '@metaledger/json';
import { fieldsWhere, isComputedDefault } from '../../fields/field';
import { boundsFlaw, valueKindOf } from '../../fields/field-values';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';

/** A default that breaks its own field's bounds would refuse every record that leaves the field out. */
export function defaultOutOfBounds({ fields }: ObjectBody): Flaw[] {
  return fieldsWhere(fields, ({ defaultValue }) => defaultValue !== undefined).flatMap(([name, field]) => {
    const { defaultValue } = field;
    const isBounded = ['text', 'number'].includes(valueKindOf(field));
    const flaw = isBounded && !isComputedDefault(defaultValue) ? boundsFlaw(field, defaultValue) : undefined;
    if (!flaw) return [];
    const message = `The default of ${quote(name)} ${flaw.message}.`;
    return {
      rule: 'default-out-of-bounds',
      path: `fields.${name}.defaultValue`,
      message,
      hint: 'Change it, or the bound.',
    };
  });
}
