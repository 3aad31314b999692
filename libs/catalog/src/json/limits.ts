import { Refusal } from '../refusal';
import type { JsonObject } from './json';

export const LIMITS = {
  itemBytes: 512 * 1024,
  nesting: 64,
  bundleBytes: 64 * 1024 * 1024,
  bundleItems: 50_000,
  nameLength: 128,
  pathSegments: 16,
  messageLength: 4000,
  findings: 1000,
  /** A few megabytes can hold millions of faults, which would not fit in memory. */
  countedFindings: 100_000,
  suggestions: 20,
} as const;

/** Refuses what JSON cannot hold faithfully, and nesting that would overflow a recursive reader. */
export function assertPlainJson(value: unknown, subject: string, depth = 1): void {
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new Refusal('INVALID_REQUEST', `${subject} holds a number that JSON cannot represent.`);
  }
  if (typeof value !== 'object' || value === null) return;
  if (depth > LIMITS.nesting) {
    throw new Refusal('INVALID_REQUEST', `${subject} is nested deeper than the limit of ${LIMITS.nesting} levels.`);
  }
  if (Array.isArray(value)) for (const child of value) assertPlainJson(child, subject, depth + 1);
  else for (const key in value) assertPlainJson((value as JsonObject)[key], subject, depth + 1);
}

export function assertItemSize(text: string, subject: string): void {
  // A UTF-16 unit takes at most three bytes, so most bodies need no counting.
  if (text.length * 3 > LIMITS.itemBytes && Buffer.byteLength(text) > LIMITS.itemBytes) {
    throw new Refusal('PAYLOAD_TOO_LARGE', `${subject} is larger than the limit of 512 KiB for one item.`);
  }
}
