import { dotted } from '@metaledger/json';
import { LIMITS } from '@metaledger/model';
import { Unreadable } from '../errors';

function isData(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return ['string', 'boolean', 'undefined'].includes(typeof value);
  return /^\[object (Null|Array|Object|Module|Date)\]$/.test(Object.prototype.toString.call(value));
}

/** A copy of a program's value that holds only JSON. What JSON would silently drop is refused. */
export function asJson(value: unknown, lineOf: (path: string) => number = () => 1): unknown {
  const check = (part: unknown, path: string, depth: number): void => {
    if (!isData(part)) {
      throw new Unreadable(
        `The value at ${path || 'the top'} is ${typeof part === 'function' ? 'a function' : 'not JSON'}. Only data can be kept.`,
        lineOf(path),
      );
    }
    // The exact limit is each item's. This one only stops a cycle.
    if (depth > 2 * LIMITS.nesting)
      throw new Unreadable(`It is nested deeper than the limit of ${LIMITS.nesting} levels.`);
    if (typeof part === 'object' && part)
      for (const [key, child] of Object.entries(part)) check(child, dotted(path, key), depth + 1);
  };
  check(value, '', 1);
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}
