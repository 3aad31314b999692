import {
  didYouMean,
  isComputedDefault,
  isObject,
  own,
  quote,
  SYSTEM_FIELDS,
  valueFlaw,
  valueKindOf,
} from '@metaledger/catalog';
import type { Field } from '@metaledger/catalog';
import { DataError, fieldError, type FieldFlaw } from '@metaledger/common';
import { instantOf, isWithinYears, MASK } from '../tables/codec';
import { type Column, isConcealed, STAMPS, type Table } from '../tables/table';

export type Values = Map<Column, unknown>;

export interface Author {
  name: string;
  now: string;
}

const LONGEST_ID = 100;

/** The values that a write sets, with defaults on creation. What the service computes is ignored, so a read can be sent back. */
export function valuesFor(
  table: Table,
  input: unknown,
  creating: boolean,
  author: Author,
): { values: Values; flaws: FieldFlaw[] } {
  if (!isObject(input)) throw new DataError('VALIDATION_FAILED', 'A record must be a JSON object.', []);
  assertKnown(table, Object.keys(input));
  const values: Values = new Map();
  const flaws: FieldFlaw[] = [];
  for (const column of table.columns.values()) {
    const { name, field } = column;
    const isStamp = table.managed && (Object.hasOwn(STAMPS, name) || field.type === 'autonumber');
    const isOurs = column.generated === true || (name === 'id' ? !creating : isStamp);
    const given = own(input, name);
    const sent = isConcealed(column) && given === MASK ? undefined : given;
    const value = sent === undefined && creating ? defaultOf(field, author) : sent;
    if (isOurs || (value === undefined && !(creating && field.required)) || (name === 'id' && value === null)) continue;
    const flaw = flawOf(column, value ?? null);
    if (flaw) flaws.push({ field: name, code: flaw.code, message: `${quote(name)} ${flaw.message}.` });
    else values.set(column, value);
  }
  return { values, flaws };
}

function assertKnown({ object, columns }: Table, keys: readonly string[]): void {
  const isComputed = (field: Field | undefined): boolean => field !== undefined && valueKindOf(field) === 'computed';
  const unknown = keys.filter((key) => !columns.has(key) && !isComputed(own(object.fields, key)));
  if (unknown.length === 0) return;
  const names = [...Object.keys(object.fields), ...SYSTEM_FIELDS];
  const flaws = unknown.slice(0, 20).map((field) => ({
    field,
    code: 'unknown_field',
    message: `${quote(object.name)} has no field ${quote(field)}.${didYouMean(field, names)}`,
  }));
  throw fieldError('INVALID_FIELD', flaws);
}

function defaultOf(field: Field, { name, now }: Author): unknown {
  const kind = valueKindOf(field);
  const { defaultValue, options = [] } = field;
  if (defaultValue === undefined) {
    const chosen = options.filter((option) => option.default === true).map(({ value }) => value);
    return kind === 'texts' && chosen.length > 0 ? chosen : chosen[0];
  }
  if (!isComputedDefault(defaultValue)) return defaultValue;
  const today = kind === 'date' ? now.slice(0, 10) : kind === 'time' ? now.slice(11, 19) : now;
  // Expressions are not run, and a token means nothing to a field that cannot hold it.
  const value =
    defaultValue === 'NOW()' ? today : defaultValue === 'current_user' ? (kind === 'texts' ? [name] : name) : undefined;
  return value === undefined || valueFlaw(field, value) ? undefined : value;
}

function flawOf({ name, field, storage }: Column, value: unknown): { code: string; message: string } | undefined {
  const isEmpty =
    value === null || value === '' || (Array.isArray(value) && value.length === 0 && valueKindOf(field) === 'texts');
  if (isEmpty && (field.required === true || name === 'id')) return { code: 'required', message: 'is required' };
  if (value === null) return undefined;
  const mismatch = valueFlaw(field, value);
  if (mismatch) return mismatch;
  if (typeof value === 'number') {
    if (value < (field.min ?? -Infinity)) return { code: 'min_value', message: `must be at least ${field.min ?? ''}` };
    if (value > (field.max ?? Infinity)) return { code: 'max_value', message: `must be at most ${field.max ?? ''}` };
  }
  if (typeof value !== 'string' || storage === 'json') return undefined;
  if (storage === 'moment' && !isWithinYears(instantOf(value)))
    return { code: 'invalid_type', message: 'must lie in the years 1 to 9999' };
  if (!isStorable(value))
    return { code: 'invalid_text', message: 'holds a NUL or half of a surrogate pair, which a database cannot store' };
  const maxLength = name === 'id' ? LONGEST_ID : field.maxLength;
  const length = (maxLength ?? field.minLength) === undefined ? 0 : Array.from(value).length;
  if (length < (field.minLength ?? 0))
    return { code: 'min_length', message: `must have at least ${field.minLength ?? ''} characters` };
  if (length > (maxLength ?? Infinity))
    return { code: 'max_length', message: `must have at most ${maxLength ?? ''} characters` };
  return undefined;
}

export const isStorable = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);
