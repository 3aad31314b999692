import { asText } from '@metaledger/expressions';
import { quote, sha256 } from '@metaledger/json';
import type { Field } from '../../fields/field';
import { valueKindOf } from '../../fields/field-values';
import { isTimeType } from '../../queries/calculation';
import { holdsJson } from '../../queries/operands';
import { Rows } from '../../queries/planner';
import { type Distance, fieldLike, type Granularity, type Value, valueTypeOf } from '../../queries/query';
import { NotQueryable } from '../../queries/setting';
import type { Dimension } from './dataset-shape';

/** A dimension as one query groups by it. */
export interface Grouping {
  dimension: Dimension;
  /** What holds its values: the field, or one like the result of its formula. */
  field: Field;
  value: Value;
  unit?: Granularity;
}

/** `asked` holds for a date alone, and `stated` must be able to hold. */
export function groupingOf(
  rows: Rows,
  dimension: Dimension,
  zone: string,
  { stated, asked, later }: { stated?: Granularity; asked?: Granularity; later?: Distance } = {},
): Grouping {
  const value = rows.valueAt(dimension.field);
  const [field, type] = [fieldLike(value), valueTypeOf(value)];
  const about = { dimension, field };
  if (isTimeType(type)) {
    const unit = stated ?? asked ?? dimension.dateGranularity ?? (type === 'day' ? 'day' : undefined);
    if (unit)
      return {
        ...about,
        unit,
        value: { kind: 'period', type: 'day', of: value, unit, zone: type === 'day' ? 'UTC' : zone, later },
      };
  } else if ((stated ?? dimension.dateGranularity) !== undefined)
    throw new NotQueryable(
      `${quote(dimension.field)} is no date, so it has no ${stated ?? dimension.dateGranularity ?? ''}.`,
    );
  if (valueKindOf(field) === 'texts')
    return { ...about, value: { kind: 'entry', type: 'text', of: value, alias: `e_${digestOf(dimension.name)}` } };
  if (holdsJson(field))
    throw new NotQueryable(`Records cannot be grouped by ${quote(dimension.field)}, which holds JSON.`);
  return { ...about, value };
}

const digestOf = (name: string): string => sha256(name).slice(-8);

const optionsByText = new WeakMap<Field, Map<string, NonNullable<Field['options']>[number]>>();

export function optionOfValue(field: Field, value: unknown): NonNullable<Field['options']>[number] | undefined {
  if (!field.options || value === null) return undefined;
  const options = optionsByText.get(field) ?? new Map(field.options.map((option) => [asText(option.value), option]));
  optionsByText.set(field, options);
  return options.get(asText(value));
}
