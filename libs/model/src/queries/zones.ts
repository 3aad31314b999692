import { DateTime, FixedOffsetZone, IANAZone } from 'luxon';
import { valueFlaw } from '../fields/field-values';
import { numberConstant, operation, type Value, valueTypeOf } from './query';

const FIRST_TIME = '0001-01-01T00:00:00.000Z';
const LAST_TIME = '9999-12-31T23:59:59.999Z';

/** A zone's name such as `Europe/Oslo`, or an offset such as `+02:00`, in the form that the calendar takes. */
export function zoneNamed(name: string): string | undefined {
  const offset = FixedOffsetZone.parseSpecifier(
    /^[+-](0\d|1[0-4]):[0-5]\d$/.test(name) ? `UTC${name}` : '',
  ) as FixedOffsetZone | null;
  // The calendar keeps each spelling of a zone for ever, so it is given the usual one.
  return (
    offset?.name ??
    (IANAZone.isValidZone(name) ? Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone : undefined)
  );
}

export const isBareDate = (value: unknown): value is string =>
  typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value) && !valueFlaw({ type: 'date' }, value);

/** The first and the last microsecond of a day in a zone. */
export function boundsOfDay(day: string, zone: string): [first: string, last: string] {
  const start = DateTime.fromISO(day, { zone }).startOf('day');
  const printed = (time: DateTime): string => {
    const utc = time.toUTC();
    return utc.year < 1 ? FIRST_TIME : utc.year > 9999 ? LAST_TIME : String(utc.toISO());
  };
  return [printed(start), printed(start.endOf('day')).replace('Z', '999Z')];
}

/** A time with no zone gets the offset that a zone had then. */
export function withZone(time: string, zone: string): string {
  if (zone === 'UTC' || !/^\d{4}-\d\d-\d\dT[\d:.]+$/.test(time)) return time;
  const local = DateTime.fromISO(time, { zone });
  return local.isValid ? time + local.toFormat('ZZ') : time;
}

/** The day on which a time falls in a zone. */
export const dayIn = (time: string, zone: string): string =>
  (zone === 'UTC' || isBareDate(time) ? null : DateTime.fromISO(time, { zone }).toISODate()) ?? time;

/** For a time in a query, the day on which it falls in a zone. Any other value stays as it is. */
export function dayInZone(value: Value, zone: string): Value {
  if (valueTypeOf(value) !== 'time') return value;
  const minutes = fixedOffsetOf(zone);
  const local =
    minutes !== undefined
      ? operation('+', 'time', value, numberConstant(minutes * 60_000))
      : operation('localTime', 'time', value, { kind: 'constant', type: 'text', value: zone });
  return operation('day', 'day', local);
}

/** In minutes, for a zone that is only an offset. */
export const fixedOffsetOf = (zone: string): number | undefined =>
  (FixedOffsetZone.parseSpecifier(zone) as FixedOffsetZone | null)?.offset(0);
