import { type Cells, isNumeric, isoTimeOf, jsonOf } from '@metaledger/datasources';
import { areEqual } from '@metaledger/expressions';
import {
  compareNumbers,
  Digits,
  digitsOf,
  doubleOf,
  fitsDouble,
  isDecimal,
  numberIn,
  parseExact,
  rounded,
  sameJson,
} from '@metaledger/json';
import { hasChoices, isConcealed, isNumberText, type ValueFlaw } from '@metaledger/model';
import { asInt64, isBase64, isTimeText, mapLeaves, textOfValue } from './codec';
import type { Column, Table } from './table';

/** Some programs print a double with 17 digits, which is still that double. */
const isPrintedDouble = ({ text }: Digits): boolean =>
  /[.e]/i.test(text) && areEqual(numberIn(text), numberIn(Number(text).toPrecision(17)) ?? null);

/** In a managed table's JSON, a long number that was a double to begin with is that double. */
export const withDoubles = ({ managed }: Table, { storage }: Column, value: unknown): unknown =>
  managed && storage === 'json'
    ? mapLeaves(value, (leaf) => (leaf instanceof Digits && isPrintedDouble(leaf) ? Number(leaf.text) : leaf))
    : value;

/** A filter's long number is rounded where the column holds doubles. */
export function roundedFor(table: Table, column: Column, value: unknown): unknown {
  const { dialect } = table;
  const { shape, storage } = column;
  if (storage === 'json') return withDoubles(table, column, value);

  if (!(value instanceof Digits) || storage !== 'number') return value;
  const holdsDoubles = dialect.name === 'sqlite' && shape !== 'text';
  return shape === 'float' || (holdsDoubles && isPrintedDouble(value)) ? Number(value.text) : value;
}

/** Whether a value is in a form that only a read of an external column gives, such as a long number as a string. */
export function isExternalForm(
  { managed, dialect }: Table,
  { storage, shape, field }: Column,
  value: unknown,
): boolean {
  if (managed) return false;
  if (value instanceof Digits) return storage === 'number' || isNumeric(shape);
  if (typeof value === 'number')
    return storage === 'text' && (isNumeric(shape) || shape === 'any') && !hasChoices(field);
  if (typeof value !== 'string') return false;
  if (storage === 'number') return isNumberText(value);
  if (storage === 'moment') return dialect.name === 'postgres' && !isoTimeOf(value) && isTimeText(value);
  return field.type === 'time' && /^\d\d:\d\d(:\d\d(\.\d+)?)?([+-][\d:]+)?$/.test(value) && shape === 'time';
}

/** Why a column would not keep a value exactly, if it would not. */
export function inexactFlaw(
  { managed, dialect }: Table,
  { storage, shape }: Column,
  value: unknown,
): ValueFlaw | undefined {
  if (storage === 'number' && value instanceof Digits && (managed || shape === 'float')) return TOO_LONG;
  if (managed || storage === 'json') return undefined;
  if (shape === 'bytes' && !(typeof value === 'string' && isBase64(value)))
    return { code: 'invalid_type', message: 'must be base64' };
  const text = textOfValue(value);
  const isRounded =
    dialect.name === 'sqlite' &&
    storage === 'number' &&
    shape !== 'text' &&
    isDecimal(text) &&
    !fitsDouble(text) &&
    asInt64(text) === undefined;
  return isRounded ? TOO_LONG : undefined;
}

export const TOO_LONG: ValueFlaw = { code: 'inexact', message: 'has more digits than its column can keep' };

/** Whether a database has rounded a number to make it fit. A trigger may change one in other ways. */
export function wasRounded({ storage, shape }: Column, sent: unknown, held: unknown): boolean {
  const [given, kept] = [sent, held].map((value) => (storage === 'number' ? numberIn(textOfValue(value)) : undefined));
  if (given === undefined || kept === undefined || compareNumbers(given, kept) === 0) return false;
  const isSameFloat = shape === 'float' && Math.fround(doubleOf(given)) === Math.fround(doubleOf(kept));
  return isSameFloat || compareNumbers(rounded(given, digitsOf(kept).decimals), kept) === 0;
}

/** A read shows a long number inside JSON as a string. Sent back, it is stored as the number that it was. */
export function withNumbersKept(sent: unknown, stored: Cells[number]): unknown {
  const [numbers, numberPlaces, strings] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const before = typeof stored === 'string' && jsonOf(stored) !== stored ? parseExact(stored) : null;
  mapLeaves(before, (leaf, path) => {
    if (typeof leaf === 'string') strings.add(leaf);
    if (leaf instanceof Digits) numberPlaces.add(`${path} ${leaf.text}`);
    return leaf instanceof Digits && numbers.add(leaf.text);
  });
  const wasNumber = (leaf: string, path: string): boolean =>
    numberPlaces.has(`${path} ${leaf}`) || (numbers.has(leaf) && !strings.has(leaf));
  return numbers.size === 0
    ? sent
    : mapLeaves(sent, (leaf, path) => (typeof leaf === 'string' && wasNumber(leaf, path) ? new Digits(leaf) : leaf));
}

const paddedText = (time: unknown): unknown =>
  typeof time === 'string' && time.length >= 5 ? time + ':00.000000'.slice(time.length - 5) : time;

/** Whether a write would leave a field as a read shows it. */
export function isSameValue({ storage, field }: Column, sent: unknown, held: unknown): boolean {
  if (isConcealed(field)) return sent === null && held === null;
  if (sameJson(sent, held)) return true;
  if (sent === null || held === null || storage === 'json') return false;
  if (storage === 'moment')
    return typeof sent === 'string' && isoTimeOf(sent) !== undefined && isoTimeOf(sent) === isoTimeOf(held);
  return field.type === 'time' ? paddedText(sent) === paddedText(held) : sent instanceof Digits && sent.text === held;
}
