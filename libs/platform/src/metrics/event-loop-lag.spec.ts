import { eventLoopLag } from './event-loop-lag';

const delays = { count: 10, min: 100e6, max: 350e6, mean: 125e6, stddev: 0, percentile: () => 100e6 };

jest.mock('node:perf_hooks', () => ({
  monitorEventLoopDelay: () => Object.assign(delays, { enable: jest.fn(), reset: () => (delays.count = 0) }),
}));

it('does not count the wait between two samples as lag, and starts again at each scrape', () => {
  const gauges = eventLoopLag();
  const scrape = () =>
    Object.fromEntries(gauges.map(([name, , read]) => [name.split('_')[3], Math.round(read() * 1000)]));
  expect(scrape()).toMatchObject({ min: 0, p50: 0, mean: 25, max: 250 });
  expect(scrape()).toMatchObject({ mean: 0, max: 0 });
});
