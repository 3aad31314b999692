import { monitorEventLoopDelay } from 'node:perf_hooks';

/** The usual 10 ms would wake an idle node a hundred times a second. */
const SAMPLE_MS = 100;

type Gauge = [name: string, help: string, read: () => number];

/** How late a timer has run since the last scrape, under prom-client's names. The gauges must be read in their order. */
export function eventLoopLag(): Gauge[] {
  const delays = monitorEventLoopDelay({ resolution: SAMPLE_MS });
  delays.enable();
  const late = (nanoseconds: number): number => Math.max(0, nanoseconds / 1e9 - SAMPLE_MS / 1e3);
  const readers: Record<string, () => number> = {
    min: () => late(delays.min),
    max: () => late(delays.max),
    mean: () => late(delays.mean),
    stddev: () => delays.stddev / 1e9,
    p50: () => late(delays.percentile(50)),
    p90: () => late(delays.percentile(90)),
    p99: () => late(delays.percentile(99)),
  };
  return Object.entries(readers).map(([statistic, read], at, all) => [
    `nodejs_eventloop_lag_${statistic}_seconds`,
    `The ${statistic} of the event loop's lag since the last scrape.`,
    () => {
      const seconds = delays.count === 0 ? 0 : read();
      if (at === all.length - 1) delays.reset();
      return seconds;
    },
  ]);
}
