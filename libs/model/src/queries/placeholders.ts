import { DateTime } from 'luxon';
import { own } from '@metaledger/json';
import {
  DAYS_FROM_TODAY,
  DISTANCE,
  isKnownPlaceholder,
  OF_CALLER,
  PERIOD,
  PERIODS_FROM_NOW,
  unknownPlaceholder,
} from '../references/placeholder-names';
import { NotQueryable, type QuerySetting } from './setting';

type Period = 'week' | 'month' | 'quarter' | 'year';

/** A date, a time or an id. Undefined if the caller has no such id. */
export function placeholderValue(name: string, setting: QuerySetting): string | undefined {
  if (!isKnownPlaceholder(name))
    throw Object.assign(new NotQueryable(Object.values(unknownPlaceholder(name)).join(' ')), {
      isReportedElsewhere: true,
    });
  const ofCaller = own(OF_CALLER, name);
  if (ofCaller) return setting[ofCaller];
  const text = timeNamed(name, DateTime.fromJSDate(setting.now, { zone: setting.timezone }));
  if (text === null) throw new NotQueryable(`{${name}} lies outside the calendar.`);
  return text;
}

/** Weeks start on Monday, and a period's end is its last day. */
function timeNamed(name: string, now: DateTime): string | null {
  const [, which = 'current', period, edge] = PERIOD.exec(name) ?? [];
  if (period !== undefined) {
    const start = now.startOf(period as Period).plus({ [period]: PERIODS_FROM_NOW[which] });
    return (edge === 'end' ? start.endOf(period as Period) : start).toISODate();
  }
  const [, count, unit, direction] = DISTANCE.exec(name) ?? [];
  if (unit === undefined)
    return name === 'now' ? now.toUTC().toISO() : now.plus({ day: DAYS_FROM_TODAY[name] }).toISODate();
  const moved = now.plus({ [unit]: Number(count) * (direction === 'ago' ? -1 : 1) });
  return unit === 'minute' || unit === 'hour' ? moved.toUTC().toISO() : moved.toISODate();
}
