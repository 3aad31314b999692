import { parseExact } from '@metaledger/json';

/** How times and JSON that a database holds are shown. SQLite's processes load this too, so it imports little. */

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d+))?\s*(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
const JULIAN = { epoch: 2_440_587.5, first: 1_721_425.5, last: 5_373_484.5 };

/** How many of a number's units make a second. SQLite users keep days, seconds, milliseconds or microseconds. */
export function unitOf(time: number): 'julian' | 1 | 1e3 | 1e6 {
  if (time >= JULIAN.first && time < JULIAN.last) return 'julian';
  return Math.abs(time) < 1e11 ? 1 : Math.abs(time) < 3e14 ? 1e3 : 1e6;
}

export const julianDayOf = (ms: number): number => ms / 86_400_000 + JULIAN.epoch;

/** A time as ISO text in UTC, with milliseconds and any further digits that it has. One with no zone is in UTC. */
export function isoTimeOf(value: unknown): string | undefined {
  if (typeof value === 'number') {
    const unit = unitOf(value);
    const micros =
      unit === 'julian' ? Math.round((value - JULIAN.epoch) * 86_400_000) * 1000 : Math.round(value * (1e6 / unit));
    const second = Math.floor(micros / 1e6);
    return printed(second * 1000, String(micros - second * 1e6).padStart(6, '0'));
  }
  const [, day, minute = '00:00', second = ':00', fraction = '', zone = 'Z'] =
    (typeof value === 'string' && ISO.exec(value)) || [];
  const offset = zone.length === 3 ? `${zone}:00` : zone.toUpperCase().replace(/(\d\d)(\d\d)$/, '$1:$2');
  // `Date` would take the 30th of February for a day in March.
  const isDay = day !== undefined && new Date(day).getUTCDate() === Number(day.slice(8));
  return !isDay ? undefined : printed(Date.parse(`${day}T${minute}${second}${offset}`), fraction);
}

function printed(ms: number, fraction: string): string | undefined {
  const iso = new Date(ms).toJSON() as string | null;
  if (!iso || !/^(?!0000)\d{4}-/.test(iso)) return undefined;
  return `${iso.slice(0, 20)}${fraction
    .slice(0, 9)
    .padEnd(9, '0')
    .replace(/(000){1,2}$/, '')}Z`;
}

/** The same with all nine digits, which sorts as text. What is no time stays as it is. */
export const sortableTime = (value: unknown): unknown => isoTimeOf(value)?.slice(0, -1).padEnd(29, '0') ?? value;

/** A text that is no JSON is served as it is. A number that a double cannot hold becomes a string. */
export function jsonOf(stored: unknown): unknown {
  try {
    return typeof stored === 'string' ? parseExact(stored, String) : stored;
  } catch {
    return stored;
  }
}

/** Equal values give equal texts, whatever the order of their keys. */
export const canonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_key, part: unknown) =>
    typeof part === 'object' && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([left], [right]) => (left < right ? -1 : 1)))
      : part,
  );
