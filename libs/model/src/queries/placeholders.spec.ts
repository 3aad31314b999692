import { placeholderValue } from './placeholders';
import { boundsOfDay, zoneNamed } from './zones';

// It is Sunday evening in UTC, and Monday morning in Auckland.
const now = new Date('2024-03-31T20:30:00Z');

it.each([
  ['today', '2024-03-31', '2024-04-01'],
  ['week_start', '2024-03-25', '2024-04-01'],
  ['current_week_end', '2024-03-31', '2024-04-07'],
  ['last_month_end', '2024-02-29', '2024-03-31'],
  ['next_quarter_start', '2024-04-01', '2024-07-01'],
  ['last_year_end', '2023-12-31', '2023-12-31'],
  ['1_month_ago', '2024-02-29', '2024-03-01'],
  ['90_minutes_from_now', '2024-03-31T22:00:00.000Z', '2024-03-31T22:00:00.000Z'],
])('works out {%s} in the zone of the request', (name, ...wanted) => {
  expect(['UTC', 'Pacific/Auckland'].map((timezone) => placeholderValue(name, { now, timezone } as never))).toEqual(
    wanted,
  );
});

it('bounds a day on which the clocks change, one at an offset, and the last of the calendar', () => {
  expect(boundsOfDay('2024-03-31', zoneNamed('europe/oslo')!)).toEqual([
    '2024-03-30T23:00:00.000Z',
    '2024-03-31T21:59:59.999999Z',
  ]);
  expect(boundsOfDay('2024-03-31', zoneNamed('-03:30')!)[0]).toBe('2024-03-31T03:30:00.000Z');
  expect(boundsOfDay('9999-12-31', 'America/Lima')[1]).toBe('9999-12-31T23:59:59.999999Z');
});
