import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { filter, firstValueFrom, of, timeout } from 'rxjs';
import { didYouMean, quote } from '@metaledger/json';
import { LOGGER, type Logger, Metrics, Unavailable } from '@metaledger/platform';
import { LiveCatalog } from '../live-catalog';
import type { HostProjection } from './host-projection';
import { ProjectionRunner } from './projection-runner';

export interface ProjectionStatus {
  name: string;
  /** The last commit that it has applied, and how many are waiting. */
  seq: number;
  lag: number;
  /** Why its last try failed, until one succeeds. */
  failure?: string;
}

const REACH_MS = 2000;
const STOP_MS = 5000;

/** The host's own projections. With none, nothing listens to the log. */
@Injectable()
export class ProjectionsService {
  private readonly runners = new Map<string, ProjectionRunner>();
  private isClosed = false;

  constructor(
    private readonly live: LiveCatalog,
    private readonly metrics: Metrics,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {
    metrics.gauges(
      'metaledger_projection_lag_commits',
      "Commits that a host's projection has yet to apply.",
      'projection',
      () => this.list().map(({ name, lag }) => [name, lag]),
    );
  }

  /** Starts to feed a projection, and does not wait for it. */
  add(projection: HostProjection): void {
    const { name } = projection;
    if (typeof (name as unknown) !== 'string' || !/^[\w.-]{1,128}$/.test(name))
      throw new Error('A projection needs a "name" of up to 128 letters, digits and _ . -.');
    if (this.runners.has(name)) throw new Error(`Two projections have the name ${quote(name)}.`);
    if (this.isClosed) throw new Unavailable('This node has stopped.');
    const onFailure = (reason: string, seq: number): void => {
      this.metrics.projectionFailures.inc({ projection: name });
      this.logger.error({ projection: name, seq, reason }, 'a projection failed, and will be tried again');
    };
    this.runners.set(name, new ProjectionRunner(projection, this.live, onFailure));
  }

  list(): ProjectionStatus[] {
    return [...this.runners].map(([name, { applied, failure }]) => ({
      name,
      seq: applied.value,
      lag: this.live.seq - applied.value,
      failure,
    }));
  }

  /** The projections in memory that are still being built. Until they are, this node is not ready. */
  get unbuilt(): string[] {
    return [...this.runners].flatMap(([name, { projection, hasCaughtUp }]) =>
      projection.position || hasCaughtUp ? [] : name,
    );
  }

  /** Waits until a projection has applied a commit, by default this node's last, so that a read sees a write. */
  async reach(name: string, seq = this.live.seq, waitMs = REACH_MS): Promise<void> {
    const { applied } = this.require(name);
    const reached = applied.pipe(
      filter((at) => at >= seq),
      timeout({ first: waitMs, with: () => of(undefined) }),
    );
    if ((await firstValueFrom(reached)) === undefined)
      throw new Unavailable(
        `The projection ${quote(name)} has applied seq ${applied.value}, and did not reach seq ${seq} in time.`,
      );
  }

  /** Has a projection emptied and fed again from the first commit. It does not wait for that, and `reach` does. */
  rebuild(name: string): void {
    const runner = this.require(name);
    if (!runner.projection.reset)
      throw new Error(`The projection ${quote(name)} has no "reset", so it cannot be rebuilt.`);
    if (!this.isClosed) runner.rebuild();
  }

  /** A projection that hangs must not keep the node from stopping. */
  async close(): Promise<void> {
    this.isClosed = true;
    const giveUp = new AbortController();
    const stopped = Promise.all([...this.runners.values()].map((runner) => runner.stop()));
    await Promise.race([stopped, sleep(STOP_MS, undefined, { signal: giveUp.signal })]);
    giveUp.abort();
  }

  private require(name: string): ProjectionRunner {
    const runner = this.runners.get(name);
    if (!runner) throw new Error(`There is no projection ${quote(name)}.${didYouMean(name, this.runners.keys())}`);
    return runner;
  }
}
