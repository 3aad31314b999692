import { asTime } from '@metaledger/expressions';
import { Digits, isDecimal, isNumber } from '@metaledger/json';
import type { Field } from '../fields/field';
import { hasChoices, valueFlaw, type ValueKind, valueKindOf } from '../fields/field-values';
import { isLiteral, placeholderIn } from '../references/placeholder-names';
import { placeholderValue } from './placeholders';
import type { QuerySetting } from './setting';

/** Stands for an id that the caller does not have. No value is equal to it, greater or less. */
export const NOTHING = Symbol('nothing');

/** What a value in a filter stands for. */
export function meaningOf(written: unknown, setting: QuerySetting): unknown {
  if (isLiteral(written)) return written.$literal;
  const name = placeholderIn(written);
  return name === undefined ? written : (placeholderValue(name, setting) ?? NOTHING);
}

export const isStorable = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);

/** A number as a read may give it: with all its digits, or as a word. */
export const isNumberText = (text: string): boolean => isDecimal(text) || /^(NaN|-?Infinity)$/.test(text);

/** A time as a read of PostgreSQL gives it outside the years 1 to 9999. */
export const isFarTime = (text: string): boolean => /^-?infinity$|^\d{5,6}-\d\d-\d\d|^\d{4}-[\d:.T-]+ BC$/.test(text);

const PLAIN_KINDS: readonly ValueKind[] = ['text', 'number', 'boolean', 'date', 'datetime', 'time'];

/** Whether a field holds a list, a map or any JSON. */
export const holdsJson = (field: Field): boolean => !PLAIN_KINDS.includes(valueKindOf(field));

/** Why a field cannot be compared with a value, if it cannot. */
export function operandFlaw(
  field: Field,
  value: unknown,
  columns: QuerySetting['columns'],
  isEquality: boolean,
): string | undefined {
  if (holdsJson(field)) return undefined;
  if (typeof value === 'string' && !isStorable(value)) return 'holds a NUL or half of a surrogate pair';
  if (field.options?.some((option) => option.value === value)) return undefined;
  if (columns === 'untyped' && isEquality && typeof value !== 'object') return undefined;
  const kind = valueKindOf(field);
  const isExternal = columns !== 'managed';
  if (value instanceof Digits && kind === 'number') return undefined;
  if (isExternal && (kind === 'number' || kind === 'text') && isNumber(value) && !hasChoices(field)) return undefined;
  if (isExternal && typeof value === 'string' && kind === 'number' && isNumberText(value)) return undefined;
  if (kind !== 'date' && kind !== 'datetime')
    return valueFlaw({ type: kind === 'number' || kind === 'boolean' ? kind : 'text' }, value)?.message;
  if (columns === 'external' && typeof value === 'string' && isFarTime(value)) return undefined;
  const year = asTime(value)?.getUTCFullYear() ?? 0;
  const outside = year >= 1 && year <= 9999 ? undefined : 'must lie in the years 1 to 9999, in UTC';
  return valueFlaw({ type: 'datetime' }, value)?.message ?? outside;
}
