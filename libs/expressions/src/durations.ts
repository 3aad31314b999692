/** A duration of the CEL library. Its own printing and adding go wrong below zero, so they are done here. */
export interface Duration {
  seconds: bigint;
  nanos: number;
}

const BILLION = 1_000_000_000n;

export const isDuration = (value: unknown): value is Duration =>
  typeof (value as Partial<Duration> | null | undefined)?.seconds === 'bigint';

export const nanosOf = ({ seconds, nanos }: Duration): bigint => seconds * BILLION + BigInt(nanos);

export function durationText(duration: Duration): string {
  const nanos = nanosOf(duration);
  const size = nanos < 0 ? -nanos : nanos;
  const fraction = `.${String(size % BILLION).padStart(9, '0')}`.replace(/\.?0+$/, '');
  return `${nanos < 0 ? '-' : ''}${size / BILLION}${fraction}s`;
}

export function addDurations(left: Duration, right: Duration, sign: 1n | -1n): Duration {
  const nanos = nanosOf(left) + sign * nanosOf(right);
  const Made = left.constructor as new (seconds: bigint, nanos: number) => Duration;
  return new Made(nanos / BILLION, Number(nanos % BILLION));
}
