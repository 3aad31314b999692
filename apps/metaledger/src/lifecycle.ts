import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { TokenStore } from '@metaledger/access';
import { ProofsService } from '@metaledger/audit';
import { Connections, DatabaseMarks, DefaultPlacement } from '@metaledger/datasources';
import { EVENT_LOG, type EventLog, reasonOf } from '@metaledger/event-log';
import { ByteRemover } from '@metaledger/event-log/erasure/byte-remover';
import { LiveCatalog, ProjectionsService, RefusalLog, Writer } from '@metaledger/ledger';
import { NodeFindings } from '@metaledger/metadata';
import { Clock, DataFolder, type Logger, LOGGER, OPTIONS, type ServiceOptions } from '@metaledger/platform';
import { LoadedStores } from '@metaledger/records';
import { SecretLog } from '@metaledger/secrets';
import { warnOfClocks, warnOfFindings, warnOfSettings } from './boot-warnings';

/** The order in which a node starts and stops. Constructors start nothing, so a failed boot leaves nothing open. */
@Injectable()
export class Lifecycle {
  private stopped?: Promise<void>;

  constructor(
    @Inject(OPTIONS) private readonly options: ServiceOptions,
    @Inject(LOGGER) private readonly logger: Logger,
    @Inject(EVENT_LOG) private readonly log: EventLog,
    private readonly folder: DataFolder,
    private readonly clock: Clock,
    private readonly live: LiveCatalog,
    private readonly writer: Writer,
    private readonly tokens: TokenStore,
    private readonly refusals: RefusalLog,
    private readonly connections: Connections,
    private readonly placement: DefaultPlacement,
    private readonly marks: DatabaseMarks,
    private readonly records: LoadedStores,
    private readonly remover: ByteRemover,
    private readonly secrets: SecretLog,
    private readonly findings: NodeFindings,
    private readonly proofs: ProofsService,
    private readonly projections: ProjectionsService,
  ) {}

  async start(): Promise<this> {
    const { options, logger, live, tokens } = this;
    const onFailure = failureReporter(logger);
    try {
      warnOfSettings(logger, options);
      if (options.adminToken !== undefined) this.folder.retireAdminToken(options.adminToken);
      await tokens.stream.sync();
      await tokens.stream.follow(onFailure);
      await live.replay();
      await this.writer.deployCode();
      await live.stream.follow(onFailure);
      await Promise.all([this.placement.start(onFailure), this.marks.refresh()]);
      await this.finishErasures();
      warnOfClocks(logger, live, this.clock);
      await warnOfFindings(logger, live.catalog, await this.findings.all());
      this.proofs.prepare();
      return this;
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.closeAll());
  }

  /** A crash may have come between an erasure's commit and the removal of its bytes. */
  private async finishErasures(): Promise<void> {
    const { erasures, resealedTo } = this.live.index;
    await this.remover.finish('catalog', erasures);
    if (resealedTo === undefined) return;
    // Only the datasources that have secrets depend on that stream, so it must not stop a boot.
    await this.secrets.finishErasures().catch((error: unknown) => {
      this.logger.error({ reason: reasonOf(error) }, 'cannot read the secrets stream');
    });
  }

  private async closeAll(): Promise<void> {
    await this.writer.close();
    await Promise.all([this.records.close(), this.projections.close()]);
    await Promise.all([
      this.proofs.close(),
      this.live.stop(),
      this.remover.close(),
      this.placement.stop(),
      this.marks.stop(),
    ]);
    await Promise.all([this.refusals.close(), this.tokens.stream.stop(), this.connections.close()]);
    await this.log.close();
  }
}

/** The `Lifecycle`, once it has started. Whatever injects this token waits for the boot. */
export const STARTED = Symbol('started Lifecycle');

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
