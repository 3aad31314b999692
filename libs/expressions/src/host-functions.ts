import { doubleOf, isNumber } from '@metaledger/json';
import { isMap, NotComputed } from './values';

/**
 * A function that a host adds to expressions. It is given text, numbers, booleans, null, dates, and lists and maps of
 * those, and gives one of them at once.
 */
export type HostFunction = (...operands: never[]) => unknown;

export type HostFunctions = Readonly<Record<string, HostFunction>>;

export const NO_FUNCTIONS: HostFunctions = {};

/** What a host's function throws is not passed on, since it may hold what the caller must not see. */
export function callHost(name: string, run: HostFunction, values: readonly unknown[]): unknown {
  try {
    const result = run(...(values.map(copyOf) as never[]));
    if (!(result instanceof Promise)) return copyOf(result);
    result.catch(() => undefined);
    return new NotComputed(`${name}() gives a promise, and an expression cannot wait`);
  } catch {
    return new NotComputed(`${name}() fails for these values`);
  }
}

/** Neither side can change what the other holds. */
function copyOf(value: unknown = null): unknown {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (isNumber(value) && Number.isFinite(doubleOf(value))) return doubleOf(value);
  if (value instanceof Date && !Number.isNaN(value.getTime())) return new Date(value);
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isMap(value)) throw new TypeError('An expression has no such value.');
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member)]));
}
