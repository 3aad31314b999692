import { LRUCache } from 'lru-cache';
import { Info } from 'luxon';

const DAY_MS = 86_400_000;

const offsetAt = (time: number, zone: string): number => Info.normalizeZone(zone).offset(time) * 60_000;

/** Asking the calendar takes microseconds, and the offset is the same all through most days. NaN stands for the others. */
const offsetsByDay = new LRUCache<string, number>({ max: 50_000 });

/** The milliseconds that a zone's clocks show at a time. */
export function localTime(time: number, zone: string): number {
  const day = Math.floor(time / DAY_MS);
  const key = `${zone} ${day}`;
  let offset = offsetsByDay.get(key);
  if (offset === undefined) {
    const first = offsetAt(day * DAY_MS, zone);
    offsetsByDay.set(key, (offset = first === offsetAt((day + 1) * DAY_MS - 1, zone) ? first : NaN));
  }
  return time + (Number.isNaN(offset) ? offsetAt(time, zone) : offset);
}

/** A time that names no zone is in UTC. */
export function localDay(time: string, zone: string): string | null {
  const instant = Date.parse(time.endsWith('Z') ? time : `${time}Z`);
  return Number.isNaN(instant) ? null : new Date(localTime(instant, zone)).toJSON().slice(0, 10);
}
