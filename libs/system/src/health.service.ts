import { Injectable } from '@nestjs/common';
import { TokenStore } from '@metaledger/access';
import { LiveCatalog, Writer } from '@metaledger/ledger';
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
      Number(this.readiness.degraded || !this.readiness.ready),
    );
  }

  get readiness(): Readiness {
    const { outage = this.tokens.stream.outage, fatal = this.tokens.stream.fatal } = this.live.stream;
    return { ready: !fatal, degraded: outage !== undefined, seq: this.live.seq, reason: fatal?.message };
  }
}
