import { dateRangeOf, operatorsOf } from './date-ranges';

// It is Friday 15 May in Auckland, and still Thursday in UTC.
const setting = { now: new Date('2026-05-14T20:00:00Z'), timezone: 'Pacific/Auckland' };

it.each([
  ['today', '2026-05-15', '2026-05-15'],
  ['yesterday', '2026-05-14', '2026-05-14'],
  ['this_week', '2026-05-11', '2026-05-17'],
  ['last_week', '2026-05-04', '2026-05-10'],
  ['this_month', '2026-05-01', '2026-05-31'],
  ['last_month', '2026-04-01', '2026-04-30'],
  ['this_quarter', '2026-04-01', '2026-06-30'],
  ['last_quarter', '2026-01-01', '2026-03-31'],
  ['this_year', '2026-01-01', '2026-12-31'],
  ['last_year', '2025-01-01', '2025-12-31'],
  ['last_7_days', '2026-05-09', '2026-05-15'],
  ['last_30_days', '2026-04-16', '2026-05-15'],
  ['last_90_days', '2026-02-15', '2026-05-15'],
])('takes %s as the days from %s to %s in the zone of the query', (name, $gte, $lte) => {
  expect(operatorsOf(dateRangeOf(name, setting))).toEqual({ $gte, $lte });
});
