import { Injectable } from '@nestjs/common';
import { TokenStore } from '@metaledger/access';
import { quote } from '@metaledger/json';
import { LiveCatalog, ProjectionsService, Writer } from '@metaledger/ledger';
import { Metrics } from '@metaledger/platform';

export interface Readiness {
  ready: boolean;
  /** The log cannot be read, or cannot be written. Current state is still served. */
  degraded: boolean;
  seq: number;
  reason?: string;
}

/** Whether this node can use its log. It also gives the metrics their gauges. */
@Injectable()
export class HealthService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly tokens: TokenStore,
    private readonly projections: ProjectionsService,
    writer: Writer,
    metrics: Metrics,
  ) {
    metrics.gauge('metaledger_seq', 'The last commit that this node has applied.', () => live.seq);
    metrics.gauge('metaledger_queue_depth', 'Commands waiting for the writer.', () => writer.waiting);
    metrics.gauge(
      'metaledger_follower_lag_seconds',
      "How long another node's latest commit took to be applied here.",
      () => live.lagMs / 1000,
    );
    metrics.gauge('metaledger_replay_seconds', 'How long the replay at boot took.', () => live.replayMs / 1000);
    metrics.gauge('metaledger_degraded', '1 while the log cannot be used.', () =>
      Number(this.readiness.degraded || this.fatal !== undefined),
    );
  }

  get readiness(): Readiness {
    const { outage = this.tokens.stream.outage } = this.live.stream;
    const [unbuilt] = this.projections.unbuilt;
    const reason = this.fatal?.message ?? (unbuilt && `The projection ${quote(unbuilt)} is still being built.`);
    return { ready: reason === undefined, degraded: outage !== undefined, seq: this.live.seq, reason };
  }

  private get fatal(): Error | undefined {
    return this.live.stream.fatal ?? this.tokens.stream.fatal;
  }
}
