import {
  Day,
  DAY_MS,
  evaluate,
  NotComputed,
  type PathTerm,
  type Term,
  termsIn,
  typeName,
} from '@metaledger/expressions';
import { isNumber, own, words } from '@metaledger/json';
import {
  type Calculation,
  chosen,
  commonType,
  compared,
  isNullConstant,
  isTimeType,
  leniently,
  strictly,
  truth,
} from './calculation';
import { isStorable } from './operands';
import { numberConstant, operation, type Value, type ValueType, valueTypeOf } from './query';
import { NotQueryable } from './setting';

/** Gives undefined for operands with which a database would not give what the formula does. */
type Translation = (operands: Calculation[], values: Value[]) => Calculation | undefined;

const areAll = (values: readonly Value[], isWanted: (type?: ValueType) => boolean): boolean =>
  values.length > 0 && values.every((value) => !isNullConstant(value) && isWanted(valueTypeOf(value)));
const areOf = (type: ValueType, values: readonly Value[]): boolean => areAll(values, (other) => other === type);

const DAY = numberConstant(DAY_MS);
const EMPTY: Value = { kind: 'constant', type: 'text', value: '' };
const dayOf = (time: Value): Value => operation('day', 'day', time);

const arithmetic =
  (name: '+' | '-' | '*' | '/'): Translation =>
  (_, values) => {
    if (name === '+' && areOf('text', values)) return strictly(operation('concat', 'text', ...values));
    const operands = values.length === 1 ? [numberConstant(0), ...values] : values;
    return areOf('number', values) ? strictly(operation(name, 'number', ...operands)) : undefined;
  };

const comparison =
  (name: string): Translation =>
  (operands, [left, right]) => {
    const value = left && right && compared(name, left, right);
    return value && (name === '==' || name === '!=' ? leniently(value, operands) : strictly(value));
  };

const logic =
  (name: 'and' | 'or' | 'not'): Translation =>
  (_, values) =>
    areOf('boolean', values) ? strictly(operation(name, 'boolean', ...values)) : undefined;

/** A null stays a null, so only the operand can fail. */
const ofNumber =
  (name: 'abs' | 'floor' | 'ceil'): Translation =>
  ([first], values) =>
    areOf('number', values) ? { value: operation(name, 'number', ...values), fails: first?.fails } : undefined;

const ofAlike =
  (name: 'coalesce' | 'least' | 'greatest'): Translation =>
  (operands, values) => {
    const type = commonType(values);
    const fits = type !== undefined && (name === 'coalesce' || type === 'number' || isTimeType(type));
    return fits ? leniently(operation(name, type, ...values), operands) : undefined;
  };

const orEmpty = (text: Value): Value => operation('coalesce', 'text', text, EMPTY);

const blankness =
  (isTrimmed: boolean): Translation =>
  (operands, [value]) => {
    if (!value || !valueTypeOf(value)) return undefined;
    const text = isTrimmed ? operation('trim', 'text', value) : value;
    const isText = valueTypeOf(value) === 'text';
    return leniently(
      isText ? operation('same', 'boolean', orEmpty(text), EMPTY) : operation('isNull', 'boolean', value),
      operands,
    );
  };

const MOST_DECIMALS = 30;

export const roundedTo = (value: Value, decimals: number): Value =>
  operation('round', 'number', value, numberConstant(Math.min(decimals, MOST_DECIMALS)));

const TRANSLATIONS: Record<string, Translation> = {
  ...Object.fromEntries((['+', '-', '*', '/'] as const).map((name) => [name, arithmetic(name)])),
  ...Object.fromEntries(words('== != < <= > >=').map((name) => [name, comparison(name)])),
  '&&': logic('and'),
  '||': logic('or'),
  '!': logic('not'),
  '?:': ([test, yes, no], values) => {
    const type = commonType(values.slice(1));
    return test && yes && no && type && areOf('boolean', [test.value])
      ? chosen(test.value, type, [yes, no])
      : undefined;
  },
  in: (operands, [value, ...among]) => {
    const tests = among.flatMap((other) => (value && compared('==', value, other)) ?? []);
    return tests.length === among.length
      ? leniently(operation('or', 'boolean', truth(false), ...tests), operands)
      : undefined;
  },
  abs: ofNumber('abs'),
  floor: ofNumber('floor'),
  ceil: ofNumber('ceil'),
  round: ([first], [value, digits = numberConstant(0)]) => {
    const decimals = digits.kind === 'constant' && Number.isInteger(digits.value) ? Number(digits.value) : NaN;
    const fits = value && areOf('number', [value]) && Math.abs(decimals) <= MOST_DECIMALS;
    return fits ? { value: roundedTo(value, decimals), fails: first?.fails } : undefined;
  },
  double: (_, values) => (areOf('number', values) ? strictly(values[0] as Value) : undefined),
  int: (_, values) => (areOf('number', values) ? strictly(operation('trunc', 'number', ...values)) : undefined),
  coalesce: ofAlike('coalesce'),
  orValue: ofAlike('coalesce'),
  min: ofAlike('least'),
  max: ofAlike('greatest'),
  isBlank: blankness(true),
  isEmpty: blankness(false),
  trim: (operands, values) =>
    areOf('text', values) ? leniently(orEmpty(operation('trim', 'text', ...values)), operands) : undefined,
  joinNonEmpty: (operands, values) => {
    const separator = values.at(-1);
    if (separator?.kind !== 'constant' || values.length < 2 || !areOf('text', values)) return undefined;
    const parts = values.slice(0, -1).map((part) => operation('trim', 'text', part));
    return leniently(operation('joinNonEmpty', 'text', separator, ...parts), operands);
  },
  date: (_, values) => (areAll(values, isTimeType) ? strictly(dayOf(values[0] as Value)) : undefined),
  daysBetween: (_, values) =>
    areAll(values, isTimeType)
      ? strictly(operation('/', 'number', operation('-', 'number', ...values.map(dayOf).reverse()), DAY))
      : undefined,
  addDays: (_, [time, days]) => {
    const type = time && valueTypeOf(time);
    if (!time || !days || !type || !isTimeType(type) || !areOf('number', [days])) return undefined;
    return strictly(operation('+', type, time, operation('*', 'number', operation('trunc', 'number', days), DAY)));
  },
};

/** These take a list that is written out, and are given its entries. */
const LIST_PLACES: Record<string, number> = { in: 1, joinNonEmpty: 0 };

/** Works out in a query what a formula gives in a read, or says why a database cannot. */
export function calculationOf(term: Term, now: Date, read: (path: PathTerm) => Calculation): Calculation {
  if (term.kind === 'path') return read(term);
  if (!termsIn(term).some(({ kind }) => kind === 'path')) return { value: constantOf(term, now) };
  if (term.kind === 'literal' || term.kind === 'local') throw new NotQueryable('it uses a variable');
  const { name, operands } = term;
  const listAt = own(LIST_PLACES, name);
  const translate = listAt === undefined || operands[listAt]?.kind === 'list' ? own(TRANSLATIONS, name) : undefined;
  const what = term.kind === 'operator' ? `"${name}"` : name === '' ? `a ${term.kind}` : `${name}()`;
  if (!translate) throw new NotQueryable(`it uses ${what}`);
  const parts = operands.flatMap((part, at) => (at === listAt && part.kind === 'list' ? part.operands : part));
  const calculations = parts.map((part) => calculationOf(part, now, read));
  const result = translate(
    calculations,
    calculations.map(({ value }) => value),
  );
  if (!result) throw new NotQueryable(`it uses ${what} on values of that kind`);
  return result;
}

function constantOf(term: Term, now: Date): Value {
  const budget = { stepsLeft: CONSTANT_STEPS };
  const value = evaluate({ source: '', term, paths: [], comparisons: [] }, { now, budget, read: () => null });
  if (value instanceof Date)
    return { kind: 'constant', type: value instanceof Day ? 'day' : 'time', value: value.getTime() };
  if (isNumber(value)) return numberConstant(value);
  if (typeof value === 'boolean') return truth(value);
  if (value === null || (typeof value === 'string' && isStorable(value)))
    return { kind: 'constant', type: 'text', value };
  throw new NotQueryable(`a part of it gives ${value instanceof NotComputed ? 'no value' : typeName(value)}`);
}

const CONSTANT_STEPS = 2000;
