import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { identityOfItem, isItemEvent, type ItemEvent, type Served } from '@metaledger/catalog';
import { DataError, unavailable } from '@metaledger/databases';
import { connectionNameTaken, type ConnectionTarget, hostConnection } from '@metaledger/definitions';
import { quote } from '@metaledger/json';
import { LiveCatalog, Writer } from '@metaledger/ledger';
import { type DatasourceBody, driverIdOf } from '@metaledger/model';
import type { HostConnection } from '@metaledger/platform';
import type { TestResult } from '../datasources.replies';
import type { Connection } from '../drivers/connection';
import { ConnectionTargets } from './connection-targets';
import { Connector, isInMemory } from './connector';
import { anotherDatabase, DatabaseMarks } from './database-marks';
import { DefaultPlacement } from './default-placement';
import { missingSchema } from './missing-schema';

export interface Status {
  status: 'ok' | 'error' | 'unvalidated';
  statusReason?: string;
}

interface Tracked extends Status {
  /** The definition that all of this is about, and the file that it was given. */
  identity: string;
  checkedAt: number;
  /** Set if its database must be the one that the store has noted for this place. */
  place?: string;
  isAnother?: boolean;
  connection?: Promise<Connection>;
  probe?: Promise<unknown>;
}

/** It says which datasource is down, which may be another than the one whose work it ends. */
class NamedOutage extends DataError {}

const FRESH_MS = 5000;
const LIST_WAIT_MS = 150;
const MOST_PROBES = 32;

const reasonOf = (error: unknown): string => (error instanceof DataError ? error.message : 'It cannot be opened.');

/** The open connection and the last known status of each datasource. Both follow its definition. */
@Injectable()
export class Connections {
  private readonly tracked = new Map<string, Tracked>();
  /** These hold the only copy of their rows, so they outlast edits of their definition. */
  private readonly inMemory = new Map<string, Promise<Connection>>();
  private readonly closing = new Set<Promise<void>>();

  constructor(
    private readonly live: LiveCatalog,
    private readonly writer: Writer,
    private readonly connector: Connector,
    private readonly placement: DefaultPlacement,
    private readonly marks: DatabaseMarks,
    private readonly targets: ConnectionTargets,
  ) {
    live.entries.subscribe(({ header: { events } }) => {
      const own = events.filter(isItemEvent).filter(({ type }) => type === 'datasource');
      if (own.length === 0) return;
      this.followRenames(own);
      this.prune();
    });
  }

  /** Adds a host's connection to the code definitions. It takes effect only once it is on record. */
  async register(given: HostConnection | string): Promise<void> {
    const { item, target } = hostConnection(this.live.catalog.types, given);
    await this.writer.deployCode((code) => {
      if (code.item(item.ref)) throw connectionNameTaken(item.ref.name);
      return code.with(item);
    });
    this.targets.addCoded(target);
    this.prune();
  }

  /** Runs work on a datasource, and notes what the outcome says about it. */
  use<Result>(name: string, work: (connection: Connection, body: DatasourceBody) => Promise<Result>): Promise<Result> {
    return this.run(name, work, false);
  }

  /** The same on whichever database this node has for it. Unless it is a dry run, that becomes the one of every node. */
  adopt<Result>(name: string, dryRun: boolean, work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const adopting = async (connection: Connection): Promise<Result> => {
      const [state, result] = [this.tracked.get(name), await work(connection)];
      if (state?.place !== undefined && !dryRun) {
        await this.marks.adopt(state.place, connection);
        state.isAnother = false;
      }
      return result;
    };
    return this.run(name, adopting, true);
  }

  private async run<Result>(
    name: string,
    work: (connection: Connection, body: DatasourceBody) => Promise<Result>,
    takesAny: boolean,
  ): Promise<Result> {
    const served = this.served(name);
    if (!served?.base.wellFormed) throw unavailable(`The datasource ${quote(name)} does not exist, or is not valid.`);
    const target = this.targets.of(served);
    if (target.body.active === false) throw unavailable(`The datasource ${quote(name)} is not active.`);
    const state = this.stateOf(served);
    try {
      if (!takesAny && !state.connection && state.place !== undefined) await this.marks.refresh();
      const refusal = this.refusalOf(name, takesAny);
      if (refusal !== undefined) throw unavailable(refusal);
      const connection = await this.connect(state, target);
      if (!takesAny && state.place !== undefined) {
        state.isAnother = !(await this.marks.admits(state.place, connection, target.body.config.autoMigrate !== 'off'));
        if (state.isAnother) throw unavailable(anotherDatabase(name));
      }
      const result = await work(connection, target.body);
      Object.assign(state, { status: 'ok', statusReason: undefined, checkedAt: performance.now() });
      return result;
    } catch (error) {
      if (!(error instanceof DataError) || error.code !== 'DATASOURCE_UNAVAILABLE') throw error;
      if (error instanceof NamedOutage) throw error;
      // The failure may be one table's, so the next look at the status checks for itself.
      Object.assign(state, { status: 'error', statusReason: error.message, checkedAt: -Infinity });
      throw new NamedOutage(error.code, `The datasource ${quote(name)} is unavailable. ${error.message}`);
    }
  }

  /** Whether a datasource is known to hold no records, with no need to open it. */
  isEmpty(name: string): boolean {
    if (this.refusalOf(name) !== undefined) return name === 'default' && this.placement.isNowhere;
    const served = this.served(name);
    return (
      !served?.base.wellFormed || (!this.inMemory.has(name) && this.connector.wouldCreate(this.targets.of(served)))
    );
  }

  /** Whether the last use or test of a datasource has failed. */
  isDown(name: string): boolean {
    return this.tracked.get(name)?.status === 'error';
  }

  /** Whether this service has a driver for a datasource, or its host a connection. */
  canConnect(name: string): boolean {
    const served = this.served(name);
    const target = served?.base.wellFormed ? this.targets.of(served) : undefined;
    return target !== undefined && (target.handle !== undefined || driverIdOf(target.body.driver) !== undefined);
  }

  /** Tries a definition on a connection of its own. */
  async test(target: ConnectionTarget): Promise<TestResult> {
    const started = performance.now();
    let connection: Connection | undefined;
    const latencyMs = (): number => Math.round(performance.now() - started);
    try {
      const opened = (connection = await this.connector.open(this.targets.withFile(target), true));
      await opened.run((db) => opened.dialect.tables(db, [opened.schema], []));
      const error = await missingSchema(opened, target.body);
      return { ok: error === undefined, latencyMs: latencyMs(), ...(error && { error }) };
    } catch (error) {
      return { ok: false, latencyMs: latencyMs(), error: reasonOf(error) };
    } finally {
      if (connection) this.retire(Promise.resolve(connection));
    }
  }

  async testServed(served: Served): Promise<TestResult> {
    const state = this.stateOf(served);
    const error = this.refusalOf(served.ref.name) ?? (state.isAnother ? anotherDatabase(served.ref.name) : undefined);
    const result = error === undefined ? await this.test(this.targets.of(served)) : { ok: false, latencyMs: 0, error };
    Object.assign(state, {
      status: result.ok ? 'ok' : 'error',
      statusReason: result.error,
      checkedAt: performance.now(),
    });
    return result;
  }

  /** Checks those whose status is stale, but waits only a moment: a dead host's verdict shows in a later list. */
  async refresh(datasources: readonly Served[]): Promise<void> {
    const stale = datasources.filter(
      (served) =>
        served.base.wellFormed &&
        served.base.body.active !== false &&
        performance.now() - this.stateOf(served).checkedAt > FRESH_MS,
    );
    const probes = stale.slice(0, MOST_PROBES).map((served) => {
      const state = this.stateOf(served);
      return (state.probe ??= this.testServed(served).finally(() => (state.probe = undefined)));
    });
    await Promise.race([Promise.all(probes), sleep(LIST_WAIT_MS, undefined, { ref: false })]);
  }

  statusOf(served: Served): Status {
    if (served.base.body.active === false) return { status: 'unvalidated', statusReason: 'It is not active.' };
    const { status, statusReason } = this.stateOf(served);
    return { status, statusReason };
  }

  /** A database in memory goes with its datasource. Those of one commit move at once, since they may swap names. */
  private followRenames(events: readonly ItemEvent[]): void {
    const moves = events.flatMap(({ name, renamedFrom: from }) =>
      from === undefined ? [] : { from, name, connection: this.inMemory.get(from) },
    );
    for (const { from } of moves) this.inMemory.delete(from);
    for (const { name, connection } of moves) {
      const replaced = this.inMemory.get(name);
      if (replaced) this.retire(replaced);
      if (connection) this.inMemory.set(name, connection);
      else this.inMemory.delete(name);
    }
  }

  /** Closes the connections whose definitions have changed or gone. */
  private prune(): void {
    for (const [name, state] of this.tracked) {
      const served = this.served(name);
      if (served && this.identityOf(served) === state.identity) continue;
      this.tracked.delete(name);
      if (state.connection) this.retire(state.connection);
    }
  }

  async close(): Promise<void> {
    for (const { connection } of this.tracked.values()) if (connection) this.retire(connection);
    for (const connection of this.inMemory.values()) this.retire(connection);
    this.tracked.clear();
    await Promise.race([Promise.all(this.closing), sleep(2000, undefined, { ref: false })]);
  }

  private served(name: string): Served | undefined {
    return this.live.catalog.served({ type: 'datasource', name });
  }

  /** A file that is noted and that this node lacks is not made anew. */
  private refusalOf(name: string, takesAny = false): string | undefined {
    const served = this.served(name);
    const misplaced = name === 'default' ? this.placement.refusal() : undefined;
    if (misplaced !== undefined || takesAny || !served?.base.wellFormed) return misplaced;
    const { place, connection } = this.stateOf(served);
    const isMissing =
      place !== undefined &&
      !connection &&
      this.marks.isNoted(place) &&
      this.connector.wouldCreate(this.targets.of(served));
    return isMissing ? anotherDatabase(name) : undefined;
  }

  /** Two like datasources that swap their names leave the same definitions, with each other's files. */
  private identityOf({ ref, base }: Served): string {
    return `${base.hash} ${identityOfItem(this.live.catalog, ref)}`;
  }

  private stateOf(served: Served): Tracked {
    const [name, identity] = [served.ref.name, this.identityOf(served)];
    const known = this.tracked.get(name);
    if (known?.identity === identity) return known;
    if (known?.connection) this.retire(known.connection);
    const state: Tracked = {
      identity,
      place: this.targets.placeOf(served),
      status: 'unvalidated',
      checkedAt: -Infinity,
    };
    this.tracked.set(name, state);
    return state;
  }

  private connect(state: Tracked, target: ConnectionTarget): Promise<Connection> {
    if (isInMemory(target.body) && !target.handle) {
      const connection = this.inMemory.get(target.body.name) ?? this.connector.open(target);
      this.inMemory.set(target.body.name, connection);
      return connection;
    }
    return (state.connection ??= this.connector.open(target).catch((error: unknown) => {
      state.connection = undefined;
      throw unavailable(reasonOf(error));
    }));
  }

  private retire(connection: Promise<Connection>): void {
    // One that never opened, or fails to close, leaves nothing to do.
    const closed = connection
      .then((opened) => opened.close())
      .catch(() => undefined)
      .finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
