import { compareNumbers, doubleOf, isNumber, isObject, type JsonObject, printExact, sameJson } from '@metaledger/json';
import { durationText, isDuration, nanosOf } from './durations';

/** What an expression gives when it cannot be computed. It is a value, since `false && x` may ignore it. */
export class NotComputed {
  constructor(
    readonly reason: string,
    /** Set when the value exists, but this request could not get at it. */
    readonly isOutOfReach = false,
  ) {}
}

export const DAY_MS = 86_400_000;

/** A date with no time of day. It counts as that day's start in UTC, and is written as the date alone. */
export class Day extends Date {}

/** What has keys of its own, unlike a time, a duration or a long number. */
export const isMap = (value: unknown): value is JsonObject =>
  isObject(value) && !(value instanceof Date) && !isNumber(value) && !isDuration(value);

/** A time with no zone is taken as UTC. */
export function instantOf(text: string): Date {
  if (text.length === 10) return new Day(text);
  const iso = text.replace(' ', 'T');
  return new Date(iso.includes('T') && !/(Z|[+-]\d\d:?\d\d)$/.test(iso) ? `${iso}Z` : iso);
}

/** `Date` would take the 30th of February for a day in March. */
const isDay = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && (text.slice(8) <= '28' || new Date(text).getUTCDate() === Number(text.slice(8)));

/** Two times of day in one form, so that 09:30 is 09:30:00. Any other values stay as they are. */
export function alignedTimes(values: readonly unknown[]): readonly unknown[] {
  const isTime = (value: unknown): value is string =>
    typeof value === 'string' && value.length <= 15 && /^\d\d:\d\d(:\d\d(\.\d+)?)?$/.test(value);
  return values.every(isTime) ? values.map((time) => time + ':00.000000'.slice(time.length - 5)) : values;
}

export function asTime(value: unknown): Date | undefined {
  const isIso = typeof value === 'string' && isDay(value.slice(0, 10));
  const time = isIso ? instantOf(value) : isNumber(value) ? new Date(doubleOf(value)) : value;
  return time instanceof Date && !Number.isNaN(time.getTime()) ? time : undefined;
}

export function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value instanceof Date) return value.toISOString().slice(0, value instanceof Day ? -14 : undefined);
  if (isDuration(value)) return durationText(value);
  return value === null ? '' : printExact(value);
}

/** Values of different types are unequal, except that a text may spell a time. */
export function areEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (left instanceof Date || right instanceof Date) return asTime(left)?.getTime() === asTime(right)?.getTime();
  if (isDuration(left) || isDuration(right))
    return isDuration(left) && isDuration(right) && nanosOf(left) === nanosOf(right);
  if (isNumber(left) || isNumber(right)) return isNumber(left) && isNumber(right) && compareNumbers(left, right) === 0;
  const [one, other] = typeof left === 'string' ? alignedTimes([left, right]) : [left, right];
  return sameJson(one, other);
}

/** The steps that it takes to go through a value. It stops counting at `most`, since one list may be in it many times. */
export function weightOf(value: unknown, most: number): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return 1 + value.length / 16;
  if (typeof value !== 'object' || value === null || isNumber(value)) return 1;
  let weight = 1;
  for (const part of Array.isArray(value) ? value : Object.entries(value).flat())
    if ((weight += weightOf(part, most - weight)) > most) break;
  return weight;
}

export function typeName(value: unknown): string {
  if (value === null) return 'null';
  if (value instanceof Date) return 'a time';
  if (Array.isArray(value)) return 'a list';
  if (isNumber(value)) return 'a number';
  return isDuration(value) ? 'a duration' : isObject(value) ? 'a map' : `a ${typeof value}`;
}
