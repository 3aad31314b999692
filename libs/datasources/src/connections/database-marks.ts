import { Inject, Injectable } from '@nestjs/common';
import { EVENT_LOG, type EventLog, HashChainedStream } from '@metaledger/event-log';
import { sha256 } from '@metaledger/json';
import { type DatasourceBody, driverIdOf } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import type { Connection } from '../drivers/connection';

const FRESH_MS = 5000;
const LOCATION_KEYS = ['filename', 'url', 'host', 'port', 'database', 'schema'];

/** A record of the `databases` stream. The last one for a place holds. */
interface Noted {
  events: { event: 'DatabaseNoted'; place: string; mark: string }[];
}

/** Where a datasource's definition says that it is. One that is pointed elsewhere is meant to have another database. */
export const placeOfDatasource = (identity: string, { driver, config }: DatasourceBody): string =>
  `${identity} ${sha256(JSON.stringify([driverIdOf(driver), ...LOCATION_KEYS.map((key) => config[key])])).slice(-16)}`;

export const anotherDatabase = (name: string): string =>
  `Its records are in another database than this node has for it, such as another node's file or one that is gone. Give this node that database, or run \`metaledger adopt ${name}\` against this node to go on with its own.`;

/** Keeps the nodes of one log from using different databases for one datasource. The store notes a mark, which the database has too. */
@Injectable()
export class DatabaseMarks {
  private readonly notes: HashChainedStream<Noted>;
  private readonly noted = new Map<string, string>();
  private readonly marks = new WeakMap<Connection, Promise<string | undefined>>();
  private syncedAt = -Infinity;
  private syncing?: Promise<void>;

  constructor(@Inject(EVENT_LOG) log: EventLog, clock: Clock) {
    this.notes = new HashChainedStream<Noted>(log, clock, 'databases', (entries) => {
      for (const { place, mark } of entries.flatMap(({ header }) => header.events)) this.noted.set(place, mark);
    });
  }

  /** Records are served while the log is down, by what was known of it. */
  refresh(): Promise<void> {
    this.syncedAt = performance.now();
    return (this.syncing = this.notes.sync().catch(() => undefined));
  }

  async stop(): Promise<void> {
    await this.syncing;
  }

  isNoted(place: string): boolean {
    if (performance.now() > this.syncedAt + FRESH_MS) void this.refresh();
    return this.noted.has(place);
  }

  /** Whether a connection leads to the database of its place. The first that is used becomes that. */
  async admits(place: string, connection: Connection, mayAlter: boolean): Promise<boolean> {
    if (!this.marks.has(connection)) {
      const finding = this.refresh().then(() => this.markAndNote(place, connection, mayAlter, false));
      this.marks.set(connection, finding);
      finding.catch(() => this.marks.delete(connection));
    }
    const mark = await this.marks.get(connection);
    if (!this.isNoted(place) || this.noted.get(place) === mark) return true;
    this.marks.delete(connection);
    return false;
  }

  async adopt(place: string, connection: Connection): Promise<void> {
    this.marks.set(connection, Promise.resolve(await this.markAndNote(place, connection, true, true)));
  }

  private async markAndNote(
    place: string,
    connection: Connection,
    mayAlter: boolean,
    replaces: boolean,
  ): Promise<string | undefined> {
    const { markIn } = await import('./mark-table.js');
    const isOpen = (): boolean => replaces || !this.noted.has(place);
    const mark = await markIn(connection, mayAlter && isOpen());
    if (mark === undefined || !isOpen()) return mark;
    const noting = this.notes.write(() =>
      isOpen() && this.noted.get(place) !== mark ? { events: [{ event: 'DatabaseNoted', place, mark }] } : undefined,
    );
    // A log that cannot be written, as on a standby, must not stop a read.
    await (replaces ? noting : noting.catch(() => undefined));
    return mark;
  }
}
