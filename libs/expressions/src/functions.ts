import { isObject } from '@metaledger/json';
import { compilePattern } from './patterns';
import { NUMBER, TYPE, type Types } from './standard-library';
import { areEqual, asText, asTime, DAY_MS } from './values';

/** What a function takes in one place: the types that may stand there, and how a value is converted. */
export interface Parameter<Value = unknown> {
  types?: Types;
  convert(value: unknown): Value | undefined;
}

const any: Parameter = { convert: (value) => value };
const text: Parameter<string> = { convert: asText };
const number: Parameter<number> = {
  types: NUMBER,
  convert: (value) => (typeof value === 'number' ? value : undefined),
};
const time: Parameter<Date> = { types: [TYPE.time, TYPE.text, ...NUMBER], convert: asTime };
const list: Parameter<unknown[]> = {
  types: [TYPE.list],
  convert: (value) => (Array.isArray(value) ? value : undefined),
};
const ordered: Parameter<number | Date> = { ...time, convert: (value) => number.convert(value) ?? asTime(value) };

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

const dayOf = (moment: Date): Date => new Date(Math.floor(moment.getTime() / DAY_MS) * DAY_MS);
const addDays = (moment: Date, days: number): Date => new Date(moment.getTime() + Math.trunc(days) * DAY_MS);

/** The 31st becomes the last day of a shorter month. */
function addMonths(moment: Date, months: number): Date {
  const moved = new Date(moment);
  moved.setUTCMonth(moved.getUTCMonth() + Math.trunc(months));
  if (moved.getUTCDate() !== moment.getUTCDate()) moved.setUTCDate(0);
  return moved;
}

function lengthOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isObject(value) && !(value instanceof Date) ? Object.keys(value).length : Array.from(asText(value)).length;
}

/** It shifts the decimal point in the text, since 1.005 times 100 is just under 100.5. */
export function roundTo(value: number, digits = 0): number {
  const shifted = (amount: number, by: number): number => {
    const [mantissa = '', exponent = 0] = String(amount).split('e');
    return Number(`${mantissa}e${Number(exponent) + by}`);
  };
  return Number.isInteger(value) && digits >= 0 ? value : shifted(Math.round(shifted(value, digits)), -digits);
}

const joinNonEmpty = ([parts, separator]: [unknown[], string]): string =>
  parts.flatMap((part) => asText(part).trim() || []).join(separator);

const contains = ([whole, part]: [unknown, unknown]): boolean =>
  Array.isArray(whole) ? whole.some((entry) => areEqual(entry, part)) : asText(whole).includes(asText(part));

export const OFFERED_FUNCTIONS: Readonly<Record<string, OfferedFunction>> = {
  now: offer([], TIME, (_, now) => now),
  today: offer([], TIME, (_, now) => dayOf(now)),
  daysFromNow: offer([number], TIME, ([days], now) => addDays(dayOf(now), days)),
  daysAgo: offer([number], TIME, ([days], now) => addDays(dayOf(now), -days)),
  daysBetween: offer([time, time], NUMBER, ([from, to]) => Math.round((to.getTime() - from.getTime()) / DAY_MS)),
  addDays: offer([time, number], TIME, ([moment, days]) => addDays(moment, days)),
  addMonths: offer([time, number], TIME, ([moment, months]) => addMonths(moment, months)),
  date: offer([time], TIME, ([moment]) => dayOf(moment)),
  datetime: offer([time], TIME, ([moment]) => moment),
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
  abs: offer([number], NUMBER, ([value]) => Math.abs(value)),
  round: offer<[number, ...number[]]>([number], NUMBER, ([value, digits]) => roundTo(value, digits), 2),
  floor: offer([number], NUMBER, ([value]) => Math.floor(value)),
  ceil: offer([number], NUMBER, ([value]) => Math.ceil(value)),
  min: offer([ordered, ordered], undefined, (all) => all.reduce((a, b) => (b < a ? b : a)), Infinity),
  max: offer([ordered, ordered], undefined, (all) => all.reduce((a, b) => (b > a ? b : a)), Infinity),
  // CEL's optional values are plain nulls here.
  orValue: offer([any, any], undefined, ([value, other]) => value ?? other),
  hasValue: offer([any], BOOL, ([value]) => value !== null),
  value: offer([any], undefined, ([value]) => value),
};

export const parameterAt = ({ parameters }: OfferedFunction, at: number): Parameter =>
  parameters[at] ?? parameters.at(-1) ?? any;
