import { setImmediate as nextTurn } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { NO_PAYLOAD } from '../../event-log';

/** About what can be written without other requests noticing. */
export const PART_BYTES = 1024 * 1024;

export type RowId = number | bigint | null;

/** Payloads live apart from their records, so that a boot scans headers without paging bodies in. A large one is a chain of parts. */
export class SqlitePayloads {
  private readonly insert: Database.Statement<[Buffer, RowId]>;
  private readonly select: Database.Statement<[RowId], [payload: Buffer, previous: RowId]>;
  private readonly remove: Database.Statement<[RowId]>;

  constructor(db: Database.Database) {
    this.insert = db.prepare('insert into payloads (payload, previous_id) values (?, ?)');
    this.select = db.prepare<[RowId], [Buffer, RowId]>('select payload, previous_id from payloads where id = ?').raw();
    this.remove = db.prepare('delete from payloads where id = ?');
  }

  /** Returns the id of the new last part. */
  add(part: Buffer, previous: RowId = null): RowId {
    return part.length > 0 ? this.insert.run(part, previous).lastInsertRowid : previous;
  }

  /** Parts never change, so other requests can run between them. */
  async read(last: RowId): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let id = last; id !== null;) {
      if (parts.length > 0) await nextTurn();
      const [part, previous] = this.select.get(id) ?? [NO_PAYLOAD, null];
      parts.unshift(part);
      // Parts only ever point back. Anything else is damage, which the body's hash will show.
      id = previous !== null && previous < id ? previous : null;
    }
    if (parts.length <= 1) return parts[0] ?? NO_PAYLOAD;
    const payload = Buffer.allocUnsafe(parts.reduce((bytes, { length }) => bytes + length, 0));
    let at = 0;
    for (const part of parts) {
      at += part.copy(payload, at);
      await nextTurn();
    }
    return payload;
  }

  discard(id: RowId): void {
    this.remove.run(id);
  }
}
