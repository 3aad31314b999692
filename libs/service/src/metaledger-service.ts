import type { Caller, Refusal } from '@metaledger/catalog';
import { Bundles } from './bundles/bundles';
import { DatasourceAdmin } from './datasources/datasource-admin';
import { ExternalTables } from './datasources/external-tables';
import { RecordAccess } from './datasources/record-access';
import { type Attempt, Dispatcher } from './dispatcher';
import { ItemCommands } from './items/item-commands';
import { ItemHistory } from './items/item-history';
import { ItemReads } from './items/item-reads';
import { Overview } from './items/overview';
import { LogReads } from './log/log-reads';
import type { Metrics } from './metrics';
import type { HostConnection, Logger, ServiceOptions } from './options';
import { PackageDrafts } from './packages/package-drafts';
import { Packages } from './packages/packages';
import { Reverts } from './packages/reverts';
import { Runtime } from './runtime';
import { TokenAdmin } from './token-admin';

export interface Readiness {
  ready: boolean;
  /** The log cannot be read, or cannot be written. Current state is still served. */
  degraded: boolean;
  seq: number;
  reason?: string;
}

/** Everything that Metaledger does, with no HTTP. Each call names its caller, and is held to that caller's roles. */
export class MetaledgerService {
  readonly commands: ItemCommands;
  readonly items: ItemReads;
  readonly history: ItemHistory;
  readonly overview: Overview;
  readonly packages: Packages;
  readonly drafts: PackageDrafts;
  readonly reverts: Reverts;
  readonly bundles: Bundles;
  readonly log: LogReads;
  readonly tokens: TokenAdmin;
  readonly datasources: DatasourceAdmin;
  readonly externalTables: ExternalTables;
  readonly records: RecordAccess;
  readonly metrics: Metrics;
  readonly logger: Logger;
  private readonly dispatcher: Dispatcher;
  private stopped?: Promise<void>;

  private constructor(private readonly runtime: Runtime) {
    const { ledger } = runtime;
    const dispatcher = (this.dispatcher = new Dispatcher(runtime));
    this.commands = new ItemCommands(ledger, dispatcher);
    this.items = new ItemReads(ledger);
    this.history = new ItemHistory(ledger, runtime.refusals);
    this.overview = new Overview(runtime);
    this.packages = new Packages(ledger, dispatcher);
    this.drafts = new PackageDrafts(ledger, dispatcher);
    this.reverts = new Reverts(ledger, dispatcher);
    this.bundles = new Bundles(ledger, dispatcher);
    this.log = new LogReads(runtime);
    this.tokens = new TokenAdmin(runtime.tokens, dispatcher);
    this.datasources = new DatasourceAdmin(runtime, dispatcher);
    this.externalTables = new ExternalTables(runtime, dispatcher, this.commands);
    this.records = new RecordAccess(runtime);
    ({ metrics: this.metrics, logger: this.logger } = runtime);
  }

  /** Loads the code definitions and replays the log. */
  static async start(options: ServiceOptions = {}): Promise<MetaledgerService> {
    return new MetaledgerService(await Runtime.start(options));
  }

  /** The last commit that this node has applied. */
  get seq(): number {
    return this.runtime.ledger.seq;
  }

  get readiness(): Readiness {
    const { outage, fatal } = this.runtime.health;
    return { ready: !fatal, degraded: outage !== undefined, seq: this.seq, reason: fatal?.message };
  }

  /** Waits briefly until this node has applied a commit, so that a read sees a write made on another. */
  reach(seq: number): Promise<void> {
    return this.runtime.ledger.reach(seq);
  }

  /** Reserves a datasource's name as code does, from now on. */
  registerConnection(connection: HostConnection | string): Promise<void> {
    return this.runtime.registerConnection(connection);
  }

  /** Who holds an `Authorization` header. It waits only when the token is not one that this node knows. */
  authenticate(authorization: string | undefined): Caller | Promise<Caller> {
    return this.runtime.bearer.authenticate(authorization);
  }

  /** For a command that was refused before it got here, as by a route's guard. */
  recordRefusal(caller: Caller, command: string, attempt: Attempt, refusal: Refusal): Promise<void> {
    return this.dispatcher.recordRefusal(caller, command, attempt, refusal);
  }

  /** Finishes the writes under way, then closes the log and every connection. */
  stop(): Promise<void> {
    return (this.stopped ??= this.runtime.stop());
  }
}
