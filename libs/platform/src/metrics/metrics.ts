import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { eventLoopLag } from './event-loop-lag';

/** The library counts the time between two samples as lag, so `eventLoopLag` takes the place of its sampling. */
const NEVER_MS = 3_600_000;

/** They have a registry of their own, so that a host's metrics stay as they are. */
export class Metrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  readonly commits = new Counter({
    name: 'metaledger_commits_total',
    help: 'Commits that this node appended.',
    labelNames: ['command'],
    registers: this.registers,
  });

  readonly refusals = new Counter({
    name: 'metaledger_refusals_total',
    help: 'Refused commands, once for each rule that refused them.',
    labelNames: ['code', 'rule'],
    registers: this.registers,
  });

  readonly projectionFailures = new Counter({
    name: 'metaledger_projection_failures_total',
    help: "Times that a host's projection failed.",
    labelNames: ['projection'],
    registers: this.registers,
  });

  private readonly latency = new Histogram({
    name: 'metaledger_request_duration_seconds',
    help: 'Time to answer a request.',
    labelNames: ['operation', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.25, 1, 5],
    registers: this.registers,
  });

  observeRequest(operation: string, status: number, ms: number): void {
    this.latency.observe({ operation, status }, ms / 1000);
  }

  /** Memory, CPU and event-loop lag. They are for whoever owns the process to ask for. */
  includeProcess(): void {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: NEVER_MS });
    for (const [name, help, read] of eventLoopLag()) {
      this.registry.removeSingleMetric(name);
      this.gauge(name, help, read);
    }
  }

  /** A gauge with one label, and a value for each thing that `read` lists. */
  gauges(name: string, help: string, label: string, read: () => [string, number][]): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      labelNames: [label],
      registers: this.registers,
      collect: () => {
        for (const [key, value] of read()) gauge.set({ [label]: key }, value);
      },
    });
  }

  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: this.registers,
      collect: () => {
        gauge.set(read());
      },
    });
  }
}
