import { Bearer, Tokens } from '@metaledger/access';
import {
  type DatasourceBody,
  type Fault,
  isError,
  nameKey,
  present,
  quote,
  Refusal,
  standingFaults,
  TypeRegistry,
} from '@metaledger/catalog';
import { Connections, Connector, Sealer, Secrets, type Target } from '@metaledger/datasources';
import { loadDefinitions, toCode } from '@metaledger/definitions';
import { type EventLog, openLog, sqlitePathOf } from '@metaledger/event-log';
import { Ledger, Pacer, RefusalLog } from '@metaledger/ledger';
import { LRUCache } from 'lru-cache';
import { warnOfClocks, warnOfSettings, warnOfTls } from './boot-warnings';
import { defaultDatasource, hostConnection } from './code-datasources';
import { DataFolder } from './data-folder';
import { Metrics } from './metrics';
import type { HostConnection, Logger, ServiceOptions } from './options';

const LOGGED_FAULTS = 50;
const ignore = (): void => undefined;
const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** The parts of one running node, put together. */
export class Runtime {
  readonly refusals: RefusalLog;
  readonly sealer: Sealer;
  readonly secrets: Secrets;
  readonly connections: Connections;
  readonly bearer: Bearer;
  readonly metrics: Metrics;
  /** Faults of this node's settings. Diagnostics list them beside the catalog's. */
  readonly settingFaults: Fault[];

  private constructor(
    options: ServiceOptions,
    folder: DataFolder,
    readonly log: EventLog,
    readonly ledger: Ledger,
    readonly tokens: Tokens,
    readonly logger: Logger,
    private readonly targets: Map<string, Target>,
  ) {
    this.refusals = new RefusalLog(log, (error) => {
      logger.warn({ reason: String(error) }, 'a refusal could not be recorded');
    });
    this.sealer = new Sealer(
      (create) =>
        options.sealingKey ?? folder.readKey('sealing-key') ?? (create ? folder.createKey('sealing-key') : undefined),
    );
    this.secrets = new Secrets(log, this.sealer, process.env);
    const confinement = {
      root: folder.datasourceRoot,
      logFile: sqlitePathOf(options.store ?? folder.logUrl),
      hosts: options.datasourceHosts,
    };
    this.connections = new Connections(ledger.catalog, new Connector(confinement, this.secrets), targets);
    this.bearer = new Bearer(tokens, options);
    this.metrics = new Metrics(ledger, () => Boolean(this.health.outage ?? this.health.fatal));
    this.settingFaults = log.kind !== 'sqlite' && options.defaultDatasource === undefined ? [LOCAL_DEFAULT] : [];
    ledger.commits.subscribe(({ events }) => {
      if (events.some((event) => 'type' in event && event.type === 'datasource')) this.connections.prune();
    });
  }

  static async start(options: ServiceOptions): Promise<Runtime> {
    const { logger = SILENT } = options;
    warnOfSettings(logger, options);
    const folder = new DataFolder(options.data);
    if (options.adminToken !== undefined) folder.retireAdminToken(options.adminToken);
    const types = new TypeRegistry({ datasourceRoot: folder.datasourceRoot, hostTypes: options.types });
    const builtIn = [
      defaultDatasource(types, folder, options.defaultDatasource),
      ...(options.connections ?? []).map((given) => hostConnection(types, given)),
    ];
    const twin = builtIn.find(
      ({ item }, at) => builtIn.findIndex((other) => other.item.ref.name === item.ref.name) < at,
    );
    if (twin) throw nameTaken(twin.item.ref.name);
    const sources = await loadDefinitions([options.definitions ?? []].flat(), { types, origin: 'code' });
    const code = toCode(
      sources,
      builtIn.map(({ item }) => item),
    );
    for (const file of sources.skipped) logger.warn({ file }, 'passed over a file that is named like no definition');
    const coded = sources.items
      .filter(({ ref }) => ref.type === 'datasource')
      .map(({ definition }): Target => ({ body: definition.body as DatasourceBody, stored: false }));
    const targets = new Map(
      [...builtIn.map(({ target }) => target), ...coded].map((target) => [target.body.name, target]),
    );
    for (const target of targets.values()) warnOfTls(logger, target);

    const warn = (message: string): void => logger.warn({ setting: 'store' }, message);
    const log = await openLog(options.store ?? folder.logUrl, { warn });
    const tokens = new Tokens(log);
    try {
      const onFailure = failureReporter(logger);
      await tokens.start(onFailure);
      const runtime = new Runtime(
        options,
        folder,
        log,
        await Ledger.open(log, types, code, onFailure),
        tokens,
        logger,
        targets,
      );
      warnOfClocks(logger, runtime.ledger);
      await runtime.logFaults();
      return runtime;
    } catch (error) {
      await tokens.stop();
      await log.close();
      throw error;
    }
  }

  get health(): { outage?: Error; fatal?: Error } {
    const { outage = this.tokens.outage, fatal = this.tokens.fatal } = this.ledger.status;
    return { outage, fatal };
  }

  async registerConnection(given: HostConnection | string): Promise<void> {
    const { item, target } = hostConnection(this.ledger.catalog.types, given);
    await this.ledger.changeCode((code) => {
      if (code.item(item.ref)) throw nameTaken(item.ref.name);
      return code.with(item);
    });
    this.targets.set(item.ref.name, target);
    warnOfTls(this.logger, target);
    this.connections.prune();
  }

  /** Finishes the writes under way first. */
  async stop(): Promise<void> {
    await this.ledger.close();
    await Promise.all([this.refusals.close(), this.tokens.stop(), this.connections.close()]);
    await this.log.close();
  }

  private async logFaults(): Promise<void> {
    const faults = [...this.settingFaults, ...(await new Pacer().run(standingFaults(this.ledger.catalog)))].sort(
      (left, right) => Number(isError(right)) - Number(isError(left)),
    );
    for (const { item, rule, severity, path, message } of present(faults, LOGGED_FAULTS)) {
      this.logger.warn({ item: nameKey(item), rule, severity, path }, message);
    }
    if (faults.length > LOGGED_FAULTS)
      this.logger.warn({ total: faults.length }, 'more faults are listed at /meta/diagnostics');
  }
}

const nameTaken = (name: string): Refusal =>
  new Refusal('NOT_OVERRIDABLE', `Code already defines the datasource ${quote(name)}.`);

const LOCAL_DEFAULT: Fault = {
  rule: 'default-datasource-local',
  severity: 'warning',
  item: { type: 'datasource', name: 'default' },
  path: '',
  message:
    'The log is shared, but the default datasource is a SQLite file of this node: other nodes will not see its records.',
  hint: 'Set METALEDGER_DEFAULT_DATASOURCE to a PostgreSQL URL.',
};

/** The followers try every second. An outage is worth a line now and then, not one for each try. */
function failureReporter(logger: Logger): (error: unknown) => void {
  const reported = new LRUCache<string, true>({ max: 16, ttl: 30_000 });
  return (error) => {
    const reason = error instanceof Error ? error.message : String(error);
    if (reported.has(reason)) return;
    reported.set(reason, true);
    logger.error({ reason }, 'cannot use the log');
  };
}
