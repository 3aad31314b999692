import type Database from 'better-sqlite3';
import { EMPTY, type Head, type StreamName } from '../../event-log';

/**
 * The last record of each stream, remembered until somebody writes. SQLite reads a long header whole whenever a search
 * passes it, so after a large commit, asking each time would cost a millisecond.
 */
export class SqliteHeads {
  private readonly last: Database.Statement<[string], Head>;
  /** It changes when another connection commits. */
  private readonly dataVersion: Database.Statement;
  private readonly known = new Map<StreamName, Head>();
  private knownAt: unknown;

  constructor(db: Database.Database) {
    this.last = db.prepare('select seq, hash from records where stream = ? order by seq desc limit 1');
    this.dataVersion = db.prepare('pragma data_version').pluck();
  }

  of(stream: StreamName): Head {
    const version = this.dataVersion.get();
    if (version !== this.knownAt) this.known.clear();
    this.knownAt = version;
    const head = this.known.get(stream) ?? this.last.get(stream) ?? EMPTY;
    this.known.set(stream, head);
    return head;
  }

  /** For this connection's own commits, which leave the version as it is. */
  advance(stream: StreamName, { seq, hash }: Head): void {
    this.known.set(stream, { seq, hash });
  }
}
