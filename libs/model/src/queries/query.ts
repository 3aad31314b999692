import type { Numeric } from '@metaledger/json';
import type { Field } from '../fields/field';
import { type ValueKind, valueKindOf } from '../fields/field-values';
import type { ObjectBody } from '../fields/object-shape';

/** A question about records, in terms of objects and fields. It knows no table and no database. */
export interface Query {
  from: Source;
  joins: readonly Join[];
  where: Condition;
  select?: readonly Value[];
  /** Some of the values in `select`. */
  groupBy?: readonly Value[];
  order?: readonly Order[];
  limit?: number;
  offset?: number;
}

/** The records of an object that the asker may see, under a name that is unique in the query. */
export interface Source {
  alias: string;
  object: ObjectBody;
}

/** The record that a lookup names. If there is none, all its fields are null. */
export interface Join {
  lookup: FieldValue;
  target: Source;
}

export interface Order {
  value: Value;
  isDescending: boolean;
  isAlphabetical?: boolean;
}

/** In a calculation, a day and a time are numbers of milliseconds. */
export type ValueType = 'number' | 'text' | 'boolean' | 'day' | 'time';

export interface FieldValue {
  kind: 'field';
  source: Source;
  name: string;
  field: Field;
}

export const GRANULARITIES = ['day', 'week', 'month', 'quarter', 'year'] as const;

export type Granularity = (typeof GRANULARITIES)[number];

export type Comparison = '>' | '>=' | '<' | '<=';

/** Each gives null if an operand is null, but for those of the last line. */
export type OperationName =
  | ('+' | '-' | '*' | '/' | 'abs' | 'floor' | 'ceil' | 'trunc' | 'round' | 'day' | Comparison)
  | ('not' | 'concat' | 'trim' | 'lowercase' | 'localTime')
  | ('and' | 'or' | 'same' | 'isNull' | 'choice' | 'coalesce' | 'least' | 'greatest' | 'joinNonEmpty');

export type Value =
  | FieldValue
  | { kind: 'constant'; type: ValueType; value: Numeric | string | boolean | null }
  | { kind: 'operation'; type: ValueType; name: OperationName; operands: readonly Value[] }
  | { kind: 'aggregate'; name: 'count' | 'sum' | 'min' | 'max'; of?: Value; isDistinct?: boolean; where?: Condition }
  /** The first day of the period in which a day or a time falls, or would fall if its day were that much `later`. */
  | { kind: 'period'; type: 'day'; of: Value; unit: Granularity; zone: string; later?: Distance }
  /** Each entry of a list, as text. Among `groupBy`, it puts a record in one group for each. */
  | { kind: 'entry'; type: 'text'; of: Value; alias: string }
  | { kind: 'subquery'; rows: Query; value: Value };

/** `not` is true wherever its condition is not, so also for a null. */
export type Condition =
  | { kind: 'all' | 'any'; of: readonly Condition[] }
  | { kind: 'not'; of: Condition }
  | { kind: 'null' | 'empty' | 'true'; value: Value }
  | { kind: 'compare'; value: Value; operator: Comparison; operand: unknown }
  /** The value is one of these, or as a list it has one of them. */
  | { kind: 'among' | 'member'; value: Value; operands: readonly unknown[] }
  /** In a pattern `%` is any text, `_` is any character, and a backslash makes the next one plain. */
  | { kind: 'like'; value: Value; pattern: string; ignoresCase: boolean }
  /** A record's id, or a lookup of one record or of several, names one of these records. */
  | { kind: 'names'; value: FieldValue; ids: readonly string[] }
  | ({ kind: 'link' } & Join);

export const every = (...of: Condition[]): Condition => ({ kind: 'all', of });
export const either = (...of: Condition[]): Condition => ({ kind: 'any', of });
export const negation = (of: Condition): Condition => ({ kind: 'not', of });

export const operation = (name: OperationName, type: ValueType, ...operands: Value[]): Value => ({
  kind: 'operation',
  name,
  type,
  operands,
});

export const numberConstant = (value: Numeric): Value => ({ kind: 'constant', type: 'number', value });

/** The alias of the records that a query is about. */
export const ROOT_ALIAS = 't';

const FIELD_BY_TYPE: Record<ValueType, Field> = {
  number: { type: 'number' },
  text: { type: 'text' },
  boolean: { type: 'boolean' },
  day: { type: 'date' },
  time: { type: 'datetime' },
};

/** The kind of field that would hold a value. */
export function fieldLike(value: Value): Field {
  switch (value.kind) {
    case 'field':
      return value.field;
    case 'subquery':
      return fieldLike(value.value);
    case 'aggregate':
      return value.of && (value.name === 'min' || value.name === 'max') ? fieldLike(value.of) : FIELD_BY_TYPE.number;
    default:
      return FIELD_BY_TYPE[value.type];
  }
}

const TYPE_BY_KIND: Partial<Record<ValueKind, ValueType>> = {
  number: 'number',
  text: 'text',
  boolean: 'boolean',
  date: 'day',
  datetime: 'time',
};

/** Undefined for what a database cannot calculate with as a formula does, such as JSON, or options that are numbers. */
export function valueTypeOf(value: Value): ValueType | undefined {
  const field = fieldLike(value);
  const isMixed = field.options?.some((option) => typeof option.value !== 'string');
  return isMixed ? undefined : TYPE_BY_KIND[valueKindOf(field)];
}

/** A step on the calendar. One of months from the 31st ends on the last day of a shorter month. */
export interface Distance {
  unit: 'day' | 'month';
  count: number;
}
