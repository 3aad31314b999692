import { isObject, sameJson } from '@metaledger/json';

/** What an expression gives when it cannot be computed. It is a value, since `false && x` may ignore it. */
export class NotComputed {
  constructor(
    readonly reason: string,
    /** Set when the value exists, but this request could not get at it. */
    readonly isOutOfReach = false,
  ) {}
}

export const DAY_MS = 86_400_000;

/** A time with no zone is taken as UTC. */
export function instantOf(text: string): Date {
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
  const time = isIso ? instantOf(value) : typeof value === 'number' ? new Date(value) : value;
  return time instanceof Date && !Number.isNaN(time.getTime()) ? time : undefined;
}

export function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  return value === null ? '' : JSON.stringify(value);
}

/** Values of different types are unequal, except that a text may spell a time. */
export function areEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (left instanceof Date || right instanceof Date) return asTime(left)?.getTime() === asTime(right)?.getTime();
  const [one, other] = typeof left === 'string' ? alignedTimes([left, right]) : [left, right];
  return sameJson(one, other);
}

/** The steps that it takes to go through a value. It stops counting at `most`, since one list may be in it many times. */
export function weightOf(value: unknown, most: number): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return 1 + value.length / 16;
  if (typeof value !== 'object' || value === null) return 1;
  let weight = 1;
  for (const part of Array.isArray(value) ? value : Object.entries(value).flat())
    if ((weight += weightOf(part, most - weight)) > most) break;
  return weight;
}

export function typeName(value: unknown): string {
  if (value === null) return 'null';
  return value instanceof Date
    ? 'a time'
    : Array.isArray(value)
      ? 'a list'
      : isObject(value)
        ? 'a map'
        : `a ${typeof value}`;
}
