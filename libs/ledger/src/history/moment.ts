import { z } from 'zod';
import { DAY_MS } from '@metaledger/expressions';
import { quote } from '@metaledger/json';
import { Refusal } from '@metaledger/model';

export type Moment = { seq: number } | { time: number };

const isoTime = z.union([
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
  z.iso.date(),
]);

/** A `seq`, or an ISO time with its zone. A bare date is the start of that day in UTC. */
export function parseMoment(given: string | number): Moment {
  const text = String(given);
  if (/^\d{1,15}$/.test(text)) return { seq: Number(text) };
  // A plus sign that was not escaped in a URL arrives as a space.
  const time = text.replace(/ (?=\d\d:\d\d$)/, '+');
  if (isoTime.safeParse(time).success) return { time: Date.parse(time) };
  throw new Refusal(
    'INVALID_REQUEST',
    `${quote(text)} is neither a seq nor an ISO time with a zone, such as 2026-03-03T12:00:00Z.`,
  );
}

export const pastTheHead = (seq: number, head: number): Refusal =>
  new Refusal('INVALID_REQUEST', `Seq ${seq} is past the head of the log, which is ${head}.`);

/** How far clocks may differ before one of them counts as wrong. */
export const CLOCK_SKEW_MS = 5000;

/**
 * Whether a commit had happened at a time. Commit times never go backwards, so after one wrong clock they all lie in
 * the future. Such commits count as happened at any time from a few seconds ago on.
 */
export function happenedBy(commitTime: number, time: number, now: number): boolean {
  return commitTime <= time || time >= now || (commitTime > now + CLOCK_SKEW_MS && time >= now - CLOCK_SKEW_MS);
}

/** ISO times, both inclusive. */
export interface Period {
  since?: string;
  until?: string;
}

export function periodOf({ since, until }: Period): { since?: number; until?: number } {
  // A bare date stands for the whole of its day.
  const restOfDay = /^\d{4}-\d\d-\d\d$/.test(until ?? '') ? DAY_MS - 1 : 0;
  const [start, end] = [timeOf(since), timeOf(until)];
  if ((start ?? -Infinity) > (end ?? Infinity) + restOfDay)
    throw new Refusal('INVALID_REQUEST', '"since" is later than "until".');
  return { since: start, until: end === undefined ? end : end + restOfDay };
}

function timeOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const moment = /^\d{4}-/.test(text) ? parseMoment(text) : undefined;
  if (moment && 'time' in moment) return moment.time;
  throw new Refusal('INVALID_REQUEST', '"since" and "until" take ISO times, such as 2026-03-03T09:00:00Z.');
}

export const isoOf = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();
