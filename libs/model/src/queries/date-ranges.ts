import { DateTime } from 'luxon';
import { z } from 'zod';
import { didYouMean, type JsonObject, quote } from '@metaledger/json';
import { placeholderIn } from '../references/placeholder-names';
import { meaningOf } from './operands';
import type { Granularity } from './query';
import { NotQueryable, type QuerySetting } from './setting';
import { isBareDate } from './zones';

/** A span of time in one zone, with both of its ends. */
export interface DateRange {
  from?: DateTime;
  to?: DateTime;
  /** Set if it was given by a name or by placeholders, and so means calendar periods. */
  isNamed: boolean;
}

const PERIODS = ['week', 'month', 'quarter', 'year'];

export const RANGE_NAMES = [
  'today',
  'yesterday',
  ...PERIODS.flatMap((period) => [`this_${period}`, `last_${period}`]),
  ...[7, 30, 90].map((days) => `last_${days}_days`),
];

/** A range's name, one day, two ends in a list, or `{from, to}`. An end may be a placeholder. */
export const dateRangeSchema = z.union(
  [
    z.string(),
    z.array(z.string().nullable()).min(1).max(2),
    z.strictObject({ from: z.string().nullish(), to: z.string().nullish() }),
  ],
  'Expected a name such as "this_month", or [from, to]',
);

export type WrittenRange = z.infer<typeof dateRangeSchema>;

/** The last seven days are today and the six before it. */
function endsOfNamed(name: string): [string, string] | undefined {
  if (!RANGE_NAMES.includes(name)) return undefined;
  const [which = '', period, days] = name.split('_');
  if (period === undefined) return [`{${name}}`, `{${name}}`];
  if (days !== undefined) return [`{${Number(period) - 1}_days_ago}`, '{today}'];
  const prefix = `${which === 'this' ? 'current' : which}_${period}`;
  return [`{${prefix}_start}`, `{${prefix}_end}`];
}

export function dateRangeOf(written: WrittenRange, setting: QuerySetting): DateRange {
  const ends =
    typeof written === 'string'
      ? (endsOfNamed(written) ?? [written])
      : Array.isArray(written)
        ? written
        : [written.from, written.to];
  const [from, to] = [ends[0], ends.at(-1)].map((end, at) => {
    if (!end) return undefined;
    const span = spanOf(end, setting);
    if (span) return span[at];
    throw new NotQueryable(`${quote(end)} is no date, and no name of a range.${didYouMean(end, RANGE_NAMES)}`);
  });
  if (from && to && from > to) throw new NotQueryable('A date range must not end before it starts.');
  return { from, to, isNamed: ends.every((end) => placeholderIn(end) !== undefined) };
}

/** The first and the last millisecond of a day, or a time twice. Undefined for any other value. */
export function spanOf(written: unknown, setting: QuerySetting): [DateTime, DateTime] | undefined {
  const text = meaningOf(written, setting);
  if (typeof text !== 'string' || !/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
  const time = DateTime.fromISO(text, { zone: setting.timezone });
  if (!time.isValid) return undefined;
  return isBareDate(text) ? [time.startOf('day'), time.endOf('day')] : [time, time];
}

export const isStartOf = (time: DateTime, unit: Granularity): boolean => +time === +time.startOf(unit);
export const isEndOf = (time: DateTime, unit: Granularity): boolean => +time === +time.endOf(unit);

/** As the operators of a filter. Whole days stay days, so that a field with no time of day is not moved by the zone. */
export const operatorsOf = ({ from, to }: DateRange): JsonObject => ({
  ...(from && { $gte: isStartOf(from, 'day') ? from.toISODate() : from.toISO() }),
  ...(to && { $lte: isEndOf(to, 'day') ? to.toISODate() : to.toISO() }),
});

const LABELS: Record<Granularity, string> = {
  day: 'yyyy-MM-dd',
  week: "kkkk-'W'WW",
  month: 'yyyy-MM',
  quarter: "yyyy-'Q'q",
  year: 'yyyy',
};

export const periodLabel = (firstDay: Date, unit: Granularity): string =>
  DateTime.fromJSDate(firstDay, { zone: 'UTC' }).toFormat(LABELS[unit], { locale: 'en' });
