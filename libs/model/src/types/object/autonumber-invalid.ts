import { quote } from '@metaledger/json';
import { formatKeyOf, mayNumberBy, type NumberPart, numberPartsOf } from '../../fields/autonumber';
import { fieldsWhere } from '../../fields/field';
import { fieldOf } from '../../fields/field-paths';
import type { ObjectBody } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';

/** A part of a format that cannot be filled in stays in every number as it is written. */
export function autonumberInvalid(object: ObjectBody): Flaw[] {
  const { fields } = object;
  const isUnusable = (part: NumberPart): part is NumberPart & { text: string } =>
    part.kind === 'unknown' || (part.kind === 'field' && !mayNumberBy(fieldOf(object, part.name) ?? { type: 'text' }));
  return fieldsWhere(fields, ({ type }) => type === 'autonumber').flatMap(([name, field]) =>
    numberPartsOf(field)
      .filter(isUnusable)
      .map(({ text }) => ({
        rule: 'autonumber-invalid',
        severity: 'warning',
        path: `fields.${name}.${formatKeyOf(field)}`,
        target: `${name} ${text}`,
        message: `${quote(text)} cannot be filled in, so every number of ${quote(name)} would show it as it is.`,
        hint: 'Use {0000}, {YYYY}, {YY}, {MM}, {DD}, or a field of this object that holds a text, a number or a date.',
      })),
  );
}
