import { DataError, fieldError, type FieldFlaw } from '@metaledger/databases';
import { isoTimeOf } from '@metaledger/datasources';
import { didYouMean, Digits, isObject, own, quote } from '@metaledger/json';
import {
  boundsFlaw,
  isComputed,
  isConcealed,
  SYSTEM_FIELDS,
  valueFlaw,
  type ValueFlaw,
  valueKindOf,
} from '@metaledger/model';
import { isStorable, MASK, textOfValue } from '../columns/codec';
import { inexactFlaw, isExternalForm, roundedFor } from '../columns/exact-values';
import { type Author, defaultOf, STAMPS } from '../columns/given-values';
import { keyValue, splitId } from '../columns/record-ids';
import { type Column, isBlank, type Table } from '../columns/table';

export type Values = Map<Column, unknown>;

const LONGEST_ID = 100;

/** The values that a write sets, with defaults on creation. What the service computes is ignored, so a read can be sent back. */
export function valuesFor(table: Table, input: unknown, creating: boolean, author: Author): Values {
  if (!isObject(input) || input instanceof Digits)
    throw new DataError('VALIDATION_FAILED', 'A record must be a JSON object.', []);
  assertKnown(table, Object.keys(input));
  const values: Values = new Map();
  for (const column of table.columns.values()) {
    const { name, field } = column;
    const isStamp = table.managed && (Object.hasOwn(STAMPS, name) || field.type === 'autonumber');
    const isOurs = column.generated === true || (name === 'id' ? !creating : isStamp);
    const given = own(input, name);
    const sent = isConcealed(field) && given === MASK ? undefined : given;
    const value = sent === undefined && creating ? defaultOf(field, author) : sent;
    if (isOurs || value === undefined || (name === 'id' && value === null)) continue;
    if (!column.parts) values.set(column, roundedFor(table, column, value));
    else
      for (const [part, text] of splitId(column, textOfValue(value)))
        values.set(part, keyValue(table, part, text)[0] ?? text);
  }
  // A key's column may be a field too. The field's value is the one that counts, unless it is empty.
  for (const key of [...values.keys()].filter(({ name }) => name === 'id' && !table.managed))
    for (const [other, value] of values)
      if (other !== key && other.physical === key.physical) values.delete(value === null ? other : key);
  return values;
}

/** What is wrong with the values that a write sets. A new record must also have every required field. */
export function flawsOf(table: Table, values: Values, creating: boolean): FieldFlaw[] {
  const given = new Set([...values.keys()].map(({ physical }) => physical));
  const isMissing = ({ field, physical, hasDefault, generated }: Column): boolean =>
    field.required === true &&
    !given.has(physical) &&
    !hasDefault &&
    !generated &&
    !(table.managed && field.type === 'autonumber');
  const parts = table.columns.get('id')?.parts ?? [];
  return [...parts, ...table.columns.values()].flatMap((column) => {
    const { name } = column;
    const flaw =
      values.has(column) || (creating && isMissing(column))
        ? flawOf(table, column, values.get(column) ?? null)
        : undefined;
    return flaw ? { field: name, code: flaw.code, message: `${quote(name)} ${flaw.message}.` } : [];
  });
}

function assertKnown({ object, columns }: Table, keys: readonly string[]): void {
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

function flawOf(table: Table, column: Column, value: unknown): ValueFlaw | undefined {
  const { name, field, storage } = column;
  const isEmpty = isBlank(value) && (!Array.isArray(value) || valueKindOf(field) === 'texts');
  if (isEmpty && (field.required === true || name === 'id')) return { code: 'required', message: 'is required' };
  if (value === null) return undefined;
  if (isExternalForm(table, column, value))
    return (
      inexactFlaw(table, column, value) ??
      (storage === 'number' ? boundsFlaw(field, Number(textOfValue(value))) : undefined)
    );
  const mismatch = valueFlaw(field, value instanceof Digits ? 0 : value) ?? inexactFlaw(table, column, value);
  if (mismatch || (storage === 'json' && typeof value !== 'number')) return mismatch;
  if (storage === 'moment' && !isoTimeOf(value))
    return { code: 'invalid_type', message: 'must lie in the years 1 to 9999' };
  if (typeof value === 'string' && !isStorable(value))
    return { code: 'invalid_text', message: 'holds a NUL or half of a surrogate pair, which a database cannot store' };
  return boundsFlaw(name === 'id' && table.managed ? { maxLength: LONGEST_ID } : field, value);
}
