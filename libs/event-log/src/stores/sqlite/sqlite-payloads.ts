import { setImmediate as nextTurn } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { NO_PAYLOAD } from '../../event-log';

/** About what can be written without other requests noticing. */
export const PART_BYTES = 1024 * 1024;

export type RowId = number | bigint | null;

interface Part {
  id: RowId;
  bytes: Buffer;
}

/** An erasure leaves zeros at the end of a payload, where JSON has none. */
function withoutPadding(payload: Buffer): Buffer {
  const end = payload.at(-1) === 0 ? payload.indexOf(0) : payload.length;
  return end === payload.length ? payload : payload.subarray(0, end);
}

const joined = (parts: readonly Part[]): Buffer => withoutPadding(Buffer.concat(parts.map(({ bytes }) => bytes)));

/** Payloads live apart from their records, so that a boot scans headers without paging bodies in. A large one is a chain of parts. */
export class SqlitePayloads {
  private readonly insert: Database.Statement<[Buffer, RowId]>;
  private readonly select: Database.Statement<[RowId], [payload: Buffer, previous: RowId]>;
  private readonly update: Database.Statement<[Buffer, RowId]>;
  private readonly remove: Database.Statement<[RowId]>;
  /** It changes when another connection commits. */
  private readonly dataVersion: Database.Statement;

  constructor(private readonly db: Database.Database) {
    this.insert = db.prepare('insert into payloads (payload, previous_id) values (?, ?)');
    this.select = db.prepare<[RowId], [Buffer, RowId]>('select payload, previous_id from payloads where id = ?').raw();
    this.update = db.prepare('update payloads set payload = ? where id = ?');
    this.remove = db.prepare('delete from payloads where id = ?');
    this.dataVersion = db.prepare('pragma data_version').pluck();
  }

  /** Returns the id of the new last part. */
  add(part: Buffer, previous: RowId = null): RowId {
    return part.length > 0 ? this.insert.run(part, previous).lastInsertRowid : previous;
  }

  /** An empty part for an erasure. An append that was begun before it cannot land, so earlier parts that no record names can be wiped. */
  mark(): RowId {
    return this.insert.run(NO_PAYLOAD, null).lastInsertRowid;
  }

  /** Other requests run between the parts. */
  async read(last: RowId): Promise<Buffer> {
    const [only = NO_PAYLOAD, previous = null] = (last === null ? undefined : this.select.get(last)) ?? [];
    if (previous === null) return withoutPadding(only);
    const [version, parts] = [this.dataVersion.get(), [] as Buffer[]];
    for (const { bytes } of this.partsBackFrom(last)) {
      parts.unshift(bytes);
      await nextTurn();
    }
    // Another connection's commit may have been an erasure, which moves bodies between the parts.
    if (this.dataVersion.get() !== version) return this.db.transaction(() => joined(this.partsOf(last)))();
    const payload = Buffer.allocUnsafe(parts.reduce((bytes, { length }) => bytes + length, 0));
    let at = 0;
    for (const part of parts) {
      at += part.copy(payload, at);
      await nextTurn();
    }
    return withoutPadding(payload);
  }

  /** Each part keeps its length, so SQLite writes over the old bytes and moves no neighbour, which would leave a copy of that. */
  overwrite(last: RowId, change: (payload: Buffer) => Buffer): void {
    const parts = this.partsOf(last);
    let rest = change(joined(parts));
    for (const { id, bytes } of parts) {
      const part = Buffer.alloc(id === last ? Math.max(bytes.length, rest.length) : bytes.length);
      rest = rest.subarray(rest.copy(part));
      if (!part.equals(bytes)) this.update.run(part, id);
    }
  }

  wipe(id: RowId): void {
    const [bytes = NO_PAYLOAD] = this.select.get(id) ?? [];
    if (bytes.some(Boolean)) this.update.run(Buffer.alloc(bytes.length), id);
  }

  discard(id: RowId): void {
    this.remove.run(id);
  }

  private partsOf(last: RowId): Part[] {
    return [...this.partsBackFrom(last)].reverse();
  }

  private *partsBackFrom(last: RowId): Generator<Part> {
    for (let id = last; id !== null;) {
      const [bytes, previous] = this.select.get(id) ?? [NO_PAYLOAD, null];
      yield { id, bytes };
      // Parts only ever point back. Anything else is damage, which the body's hash will show.
      id = previous !== null && previous < id ? previous : null;
    }
  }
}
