import type { JsonObject } from '@metaledger/json';
import { Refusal } from '../findings/refusal';
import { LIMITS } from '../limits';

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
  if (Buffer.byteLength(text) > LIMITS.itemBytes) {
    throw new Refusal('PAYLOAD_TOO_LARGE', `${subject} is larger than the limit of 512 KiB for one item.`);
  }
}
