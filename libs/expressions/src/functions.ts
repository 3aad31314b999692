import { compareNumbers, doubleOf, isNumber, NUMBER_FUNCTIONS, type Numeric, rounded } from '@metaledger/json';
import { compilePattern } from './patterns';
import { NUMBER, TYPE, type Types } from './standard-library';
import { areEqual, asText, asTime, Day, DAY_MS, isMap } from './values';

/** What a function takes in one place: the types that may stand there, and how a value is converted. */
export interface Parameter<Value = unknown> {
  types?: Types;
  convert(value: unknown): Value | undefined;
}

const any: Parameter = { convert: (value) => value };
const text: Parameter<string> = { convert: asText };
const number: Parameter<number> = {
  types: NUMBER,
  convert: (value) => (isNumber(value) ? doubleOf(value) : undefined),
};
const decimal: Parameter<Numeric> = { types: NUMBER, convert: (value) => (isNumber(value) ? value : undefined) };
const time: Parameter<Date> = { types: [TYPE.time, TYPE.text, ...NUMBER], convert: asTime };
const list: Parameter<unknown[]> = {
  types: [TYPE.list],
  convert: (value) => (Array.isArray(value) ? value : undefined),
};
const ordered: Parameter<Numeric | Date> = { ...time, convert: (value) => decimal.convert(value) ?? asTime(value) };
const orNull = <Value>(parameter: Parameter<Value>): Parameter<Value | null> => ({
  types: parameter.types,
  convert: (value) => (value === null ? null : parameter.convert(value)),
});

/** A function that we offer beside CEL's own. It may also be called as a method of its first operand. */
export interface OfferedFunction {
  /** The last one repeats, up to `most` operands. */
  parameters: readonly Parameter[];
  most: number;
  /** Absent if it gives one of its operands. */
  returns?: Types;
  run(operands: unknown[], now: Date): unknown;
}

const offer = <Operands extends unknown[]>(
  parameters: { [At in keyof Operands]: Parameter<Operands[At]> },
  returns: Types | undefined,
  run: (operands: Operands, now: Date) => unknown,
  most = parameters.length,
): OfferedFunction => ({ parameters, returns, most, run });

const [BOOL, TEXT, TIME] = [[TYPE.bool], [TYPE.text], [TYPE.time]];

const dayOf = (moment: Date): Date => new Day(Math.floor(moment.getTime() / DAY_MS) * DAY_MS);
const like = (moment: Date, time: number): Date => (moment instanceof Day ? new Day(time) : new Date(time));
const addDays = (moment: Date, days: number): Date => like(moment, moment.getTime() + Math.trunc(days) * DAY_MS);

/** The 31st becomes the last day of a shorter month. */
function addMonths(moment: Date, months: number): Date {
  const moved = like(moment, moment.getTime());
  moved.setUTCMonth(moved.getUTCMonth() + Math.trunc(months));
  if (moved.getUTCDate() !== moment.getUTCDate()) moved.setUTCDate(0);
  return moved;
}

function lengthOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isMap(value) ? Object.keys(value).length : Array.from(asText(value)).length;
}

const ofNumber = (run: (value: Numeric) => Numeric): OfferedFunction =>
  offer([orNull(decimal)], NUMBER, ([value]) => (value === null ? null : run(value)));

/** Nulls are passed over. */
function extreme(sign: number): OfferedFunction {
  const rank = (value: Numeric | Date): Numeric => (value instanceof Date ? value.getTime() : value);
  const better = (best: Numeric | Date | null, next: Numeric | Date | null): Numeric | Date | null =>
    best === null || (next !== null && compareNumbers(rank(next), rank(best)) === sign) ? next : best;
  return offer([orNull(ordered), orNull(ordered)], undefined, (all) => all.reduce(better), Infinity);
}

const joinNonEmpty = ([parts, separator]: [unknown[], string]): string =>
  parts
    .flat()
    .flatMap((part) => asText(part).trim() || [])
    .join(separator);

const contains = ([whole, part]: [unknown, unknown]): boolean =>
  Array.isArray(whole) ? whole.some((entry) => areEqual(entry, part)) : asText(whole).includes(asText(part));

export const OFFERED_FUNCTIONS: Readonly<Record<string, OfferedFunction>> = {
  now: offer([], TIME, (_, now) => now),
  today: offer([], TIME, (_, now) => dayOf(now)),
  daysFromNow: offer([number], TIME, ([days], now) => addDays(dayOf(now), days)),
  daysAgo: offer([number], TIME, ([days], now) => addDays(dayOf(now), -days)),
  daysBetween: offer([time, time], NUMBER, ([from, to]) => (dayOf(to).getTime() - dayOf(from).getTime()) / DAY_MS),
  addDays: offer([time, number], TIME, ([moment, days]) => addDays(moment, days)),
  addMonths: offer([time, number], TIME, ([moment, months]) => addMonths(moment, months)),
  date: offer([time], TIME, ([moment]) => dayOf(moment)),
  datetime: offer([time], TIME, ([moment]) => new Date(moment)),
  isBlank: offer([any], BOOL, ([value]) => (typeof value === 'string' ? value.trim() === '' : lengthOf(value) === 0)),
  isEmpty: offer([any], BOOL, ([value]) => lengthOf(value) === 0),
  coalesce: offer([any, any], undefined, (values) => values.find((value) => value !== null) ?? null, Infinity),
  trim: offer([text], TEXT, ([value]) => value.trim()),
  joinNonEmpty: offer([list, text], TEXT, joinNonEmpty),
  upper: offer([text], TEXT, ([value]) => value.toUpperCase()),
  lower: offer([text], TEXT, ([value]) => value.toLowerCase()),
  len: offer([any], NUMBER, ([value]) => lengthOf(value)),
  contains: offer([any, any], BOOL, contains),
  startsWith: offer([text, text], BOOL, ([value, start]) => value.startsWith(start)),
  endsWith: offer([text, text], BOOL, ([value, end]) => value.endsWith(end)),
  matches: offer([text, text], BOOL, ([value, pattern]) => compilePattern(pattern).test(value)),
  abs: ofNumber(NUMBER_FUNCTIONS.abs),
  round: offer<[Numeric | null, ...(Numeric | null)[]]>(
    [orNull(decimal)],
    NUMBER,
    ([value, digits = 0]) => (value === null || digits === null ? null : rounded(value, doubleOf(digits))),
    2,
  ),
  floor: ofNumber(NUMBER_FUNCTIONS.floor),
  ceil: ofNumber(NUMBER_FUNCTIONS.ceil),
  min: extreme(-1),
  max: extreme(1),
  // CEL's optional values are plain nulls here.
  orValue: offer([any, any], undefined, ([value, other]) => value ?? other),
  hasValue: offer([any], BOOL, ([value]) => value !== null),
  value: offer([any], undefined, ([value]) => value),
};

export const parameterAt = ({ parameters }: OfferedFunction, at: number): Parameter =>
  parameters[at] ?? parameters.at(-1) ?? any;
