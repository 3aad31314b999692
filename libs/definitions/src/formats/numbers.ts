import { Unreadable } from '../errors';

/** A long id that is written as a number would be kept as another number, in silence. */
export function assertExact(literal: string, line?: number): void {
  if (!/^-?\d{16,}$/.test(literal) || String(Number(literal)) === literal) return;

  throw new Unreadable(`An integer of ${literal.length} digits cannot be kept exactly. Write it as a string.`, line);
}

/** Written out, since V8 then skips through a text several times faster than for `\d{16}`. */
const LONG_NUMBER = new RegExp(`[:,[\\s-]${'\\d'.repeat(16)}`);

/** Checks each number in a JSON text. Nearly every text has no long run of digits, and is passed at a glance. */
export function assertExactNumbers(json: string): void {
  if (!LONG_NUMBER.test(json)) return;
  let inString = false;
  for (const [token] of json.matchAll(/\\.|"|[-\d.eE+]{16,}/gs)) {
    if (token === '"') inString = !inString;
    else if (!inString) assertExact(token);
  }
}
