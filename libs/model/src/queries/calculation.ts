import { asTime } from '@metaledger/expressions';
import { type Comparison, operation, type Value, type ValueType, valueTypeOf } from './query';

/**
 * A part of a formula as a query works it out. A formula tells a null from a failure, which `coalesce` does not mend.
 * `value` is null for both, and `fails` says which it is.
 */
export interface Calculation {
  value: Value;
  fails?: Value;
}

export const truth = (value: boolean): Value => ({ kind: 'constant', type: 'boolean', value });

const isNull = (value: Value): Value => operation('isNull', 'boolean', value);

export const isNullConstant = (value: Value): boolean => value.kind === 'constant' && value.value === null;

export const nullOf = (type: ValueType): Value => ({ kind: 'constant', type, value: null });

/** For an operation that fails whenever it gives no value. */
export const strictly = (value: Value): Calculation => ({ value, fails: isNull(value) });

/** For an operation that takes nulls, and fails only where an operand does. */
export function leniently(value: Value, operands: readonly Calculation[]): Calculation {
  const failures = operands.flatMap(({ fails }) => fails ?? []);
  if (failures.length === 0) return { value };
  const fails = operation('or', 'boolean', ...failures);
  const type = valueTypeOf(value) ?? 'text';
  return { value: operation('choice', type, fails, nullOf(type), value), fails };
}

/** What a calculation on a joined record gives: null, if there is no such record. */
export function ifPresent(id: Value, { value, fails }: Calculation): Calculation {
  const type = valueTypeOf(value) ?? 'text';
  return {
    value: operation('choice', type, isNull(id), nullOf(type), value),
    fails: fails && operation('choice', 'boolean', isNull(id), truth(false), fails),
  };
}

export function chosen(test: Value, type: ValueType, [yes, no]: [Calculation, Calculation]): Calculation {
  const failure = operation('choice', 'boolean', test, yes.fails ?? truth(false), no.fails ?? truth(false));
  return {
    value: operation('choice', type, test, yes.value, no.value),
    fails: operation('coalesce', 'boolean', failure, truth(true)),
  };
}

export const isTimeType = (type: ValueType | undefined): boolean => type === 'day' || type === 'time';

/** The one type that some values have. A null fits any, and a day is a time too. */
export function commonType(values: readonly Value[]): ValueType | undefined {
  const types = [...new Set(values.filter((value) => !isNullConstant(value)).map(valueTypeOf))];
  return types.length <= 1 ? types[0] : types.every(isTimeType) ? 'time' : undefined;
}

/** Two values under a comparison of a formula. Undefined if a database would not give the same answer. */
export function compared(operator: string, left: Value, right: Value): Value | undefined {
  const [one, other] = [asTimeBeside(left, right), asTimeBeside(right, left)];
  const type = commonType([one, other]);
  if (operator === '==' || operator === '!=') {
    const alone = isNullConstant(other) ? one : isNullConstant(one) ? other : undefined;
    const same = alone ? isNull(alone) : type && operation('same', 'boolean', one, other);
    return same && (operator === '==' ? same : operation('not', 'boolean', same));
  }
  const isOrdered = (type === 'number' || isTimeType(type)) && ![one, other].some(isNullConstant);
  return isOrdered && /^[<>]=?$/.test(operator) ? operation(operator as Comparison, 'boolean', one, other) : undefined;
}

/** Beside a time, a text may spell one. */
function asTimeBeside(value: Value, other: Value): Value {
  const isText = value.kind === 'constant' && typeof value.value === 'string';
  const time = isText && isTimeType(valueTypeOf(other)) ? asTime(value.value) : undefined;
  return time ? { kind: 'constant', type: 'time', value: time.getTime() } : value;
}
