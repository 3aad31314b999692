import { Inject, Injectable } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Bearer, TokensService } from '@metaledger/access';
import { AnalyticsService } from '@metaledger/analytics';
import { EvidenceService, LogService, ProofsService } from '@metaledger/audit';
import { BundlesService } from '@metaledger/bundles';
import type { Caller } from '@metaledger/catalog';
import { ChangesService } from '@metaledger/changes';
import { Connections, DatasourcesService, ExternalTablesService } from '@metaledger/datasources';
import { type Attempt, CommandBus, LiveCatalog, ProjectionsService } from '@metaledger/ledger';
import {
  ErasureService,
  ItemCommandsService,
  ItemHistoryService,
  ItemsService,
  OverviewService,
} from '@metaledger/metadata';
import type { Refusal } from '@metaledger/model';
import { OrganizationsService } from '@metaledger/organizations';
import { PackageDraftsService, PackagesService, RevertsService } from '@metaledger/packages';
import { AccessAuditService, MembersService } from '@metaledger/permissions';
import { type HostConnection, type Logger, LOGGER, Metrics, type ServiceOptions, SILENT } from '@metaledger/platform';
import { PolicyService } from '@metaledger/policy';
import { AdoptionService, RecordsService, ResealService } from '@metaledger/records';
import { HealthService, type Readiness } from '@metaledger/system';
import { AppModule } from './app.module';
import { Lifecycle, STARTED } from './lifecycle';
import { quietly } from './quietly';

/** Everything that Metaledger does, with no HTTP. Each call names its caller, and is held to that caller's roles. */
@Injectable()
export class MetaledgerService {
  constructor(
    readonly commands: ItemCommandsService,
    readonly items: ItemsService,
    readonly history: ItemHistoryService,
    readonly overview: OverviewService,
    readonly policy: PolicyService,
    readonly changes: ChangesService,
    readonly packages: PackagesService,
    readonly drafts: PackageDraftsService,
    readonly reverts: RevertsService,
    readonly bundles: BundlesService,
    readonly log: LogService,
    readonly proofs: ProofsService,
    readonly evidence: EvidenceService,
    readonly projections: ProjectionsService,
    readonly erasure: ErasureService,
    readonly resealing: ResealService,
    readonly tokens: TokensService,
    readonly datasources: DatasourcesService,
    readonly externalTables: ExternalTablesService,
    readonly records: RecordsService,
    readonly analytics: AnalyticsService,
    readonly members: MembersService,
    readonly access: AccessAuditService,
    readonly adoption: AdoptionService,
    readonly organizations: OrganizationsService,
    readonly metrics: Metrics,
    @Inject(LOGGER) readonly logger: Logger,
    @Inject(STARTED) private readonly lifecycle: Lifecycle,
    private readonly live: LiveCatalog,
    private readonly health: HealthService,
    private readonly connections: Connections,
    private readonly bearer: Bearer,
    private readonly bus: CommandBus,
  ) {}

  /** Loads the code definitions and replays the log, in an application context of its own. */
  static async start(options: ServiceOptions = {}): Promise<MetaledgerService> {
    const module = AppModule.register({ ...options, logger: options.logger ?? SILENT }, [MetaledgerService]);
    const context = await quietly(['log', 'error'], (logger) =>
      NestFactory.createApplicationContext(module, { logger, abortOnError: false }),
    );
    return context.get(MetaledgerService);
  }

  /** The last commit that this node has applied. */
  get seq(): number {
    return this.live.seq;
  }

  get readiness(): Readiness {
    return this.health.readiness;
  }

  /** Waits briefly until this node has applied a commit, so that a read sees a write made on another. */
  reach(seq: number): Promise<void> {
    return this.live.reach(seq);
  }

  /** Reserves a datasource's name as code does, from now on. */
  registerConnection(connection: HostConnection | string): Promise<void> {
    return this.connections.register(connection);
  }

  /** Who holds an `Authorization` header. It waits only when the token is not one that this node knows. */
  authenticate(authorization: string | undefined): Caller | Promise<Caller> {
    return this.bearer.authenticate(authorization);
  }

  /** For a command that was refused before it got here, as by a route's guard. */
  recordRefusal(caller: Caller, command: string, attempt: Attempt, refusal: Refusal): Promise<void> {
    return this.bus.recordRefusal(caller, command, attempt, refusal);
  }

  /** Finishes the writes under way, then closes the log and every connection. */
  stop(): Promise<void> {
    return this.lifecycle.stop();
  }
}
