import { DataError } from '@metaledger/databases';
import { isoTimeOf } from '@metaledger/datasources';
import { quote, sha256 } from '@metaledger/json';
import { textOfValue } from './codec';
import type { Row, Table } from './table';

/** What differs after every write of a record. Others may write an external table, so there it is a digest of the row. */
export const versionOf = (stored: Row, isManaged: boolean): string =>
  isManaged && typeof stored.updated_at === 'string' ? stored.updated_at : sha256(JSON.stringify(stored)).slice(-32);

/** `expected` has the tags of an `If-Match`: versions, times of the last update, or `*`. */
export function assertCurrent({ managed, object }: Table, stored: Row, expected: readonly string[] | undefined): void {
  if (!expected) return;
  const updated = isoTimeOf(stored.updated_at);
  const version = versionOf(stored, managed);
  if (expected.some((tag) => tag === '*' || tag === version || (updated !== undefined && isoTimeOf(tag) === updated)))
    return;
  throw new DataError(
    'CONCURRENT_UPDATE',
    `The record ${quote(textOfValue(stored.id))} of ${quote(object.name)} has changed since it was read. Read it again.`,
  );
}

/** The time of an update. It is later than the last one, even within a millisecond or on a node whose clock is behind. */
export function timeAfter(previous: unknown, now: string, step = 1): string {
  const next = new Date(Date.parse(isoTimeOf(previous) ?? '') + step).toJSON() as string | null;
  return next !== null && next > now ? next : now;
}
