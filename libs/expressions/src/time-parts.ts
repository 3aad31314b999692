import { own } from '@metaledger/json';
import { asText, DAY_MS, instantOf } from './values';

const PARTS: Record<string, (time: Date) => number> = {
  getFullYear: (time) => time.getUTCFullYear(),
  getMonth: (time) => time.getUTCMonth(),
  getDate: (time) => time.getUTCDate(),
  getDayOfMonth: (time) => time.getUTCDate() - 1,
  getDayOfWeek: (time) => time.getUTCDay(),
  getDayOfYear: (time) => Math.floor((time.getTime() - Date.UTC(time.getUTCFullYear(), 0)) / DAY_MS),
  getHours: (time) => time.getUTCHours(),
  getMinutes: (time) => time.getUTCMinutes(),
  getSeconds: (time) => time.getUTCSeconds(),
};

/** CEL's getters of a time. The library's own depend on the server's time zone. Throws for an unknown zone. */
export function timePart(name: string, time: Date, zone: unknown): number | undefined {
  const part = own(PARTS, name);
  if (!part || zone === undefined) return part?.(time);
  // Node 20 takes no offset as a zone.
  if (/^[+-]\d\d:\d\d$/.test(asText(zone)))
    return part(new Date(time.getTime() - Date.parse(`1970-01-01T00:00${asText(zone)}`)));
  // The Swedish format is ISO's, with a space for the T.
  return part(instantOf(time.toLocaleString('sv', { timeZone: asText(zone) })));
}
