import { setTimeout as sleep } from 'node:timers/promises';
import { BehaviorSubject, firstValueFrom, fromEvent, takeUntil } from 'rxjs';
import { reasonOf } from '@metaledger/event-log';
import { Pacer } from '@metaledger/platform';
import { LiveCatalog } from '../live-catalog';
import { type HostProjection, type Position, projectedCommits } from './host-projection';

const RETRY_MS = { first: 100, longest: 30_000 };

/** Feeds one host's projection at its own pace. No command waits for it. */
export class ProjectionRunner {
  /** The last commit that it has applied. */
  readonly applied = new BehaviorSubject(0);
  /** Why its last try failed, until one succeeds. */
  failure?: string;
  /** The commit that it must reach before it can be trusted to answer. */
  private readyAt: number;
  private isResetDue = false;
  private run: { stop: AbortController; ended: Promise<void> };

  constructor(
    readonly projection: HostProjection,
    private readonly live: LiveCatalog,
    private readonly onFailure: (reason: string, seq: number) => void,
  ) {
    this.readyAt = live.seq;
    this.run = this.start(Promise.resolve());
  }

  get hasCaughtUp(): boolean {
    return !this.isResetDue && this.applied.value >= this.readyAt;
  }

  /** Empties it once the commit in hand is done, and feeds it from the start. */
  rebuild(): void {
    this.readyAt = this.live.seq;
    this.isResetDue = true;
    const ended = this.stop();
    this.applied.next(0);
    this.run = this.start(ended);
  }

  /** Resolves once the commit in hand is done. */
  stop(): Promise<void> {
    this.run.stop.abort();
    return this.run.ended;
  }

  private start(previous: Promise<void>): typeof this.run {
    const stop = new AbortController();
    return { stop, ended: previous.then(() => this.keepFeeding(stop.signal)) };
  }

  private async keepFeeding(signal: AbortSignal): Promise<void> {
    for (let pause = RETRY_MS.first; !signal.aborted; pause = Math.min(pause * 2, RETRY_MS.longest)) {
      try {
        await this.feed(signal);
      } catch (error) {
        if (this.failure === undefined) pause = RETRY_MS.first;
        this.failure = reasonOf(error);
        this.onFailure(this.failure, this.applied.value + 1);
        await sleep(pause, undefined, { signal, ref: false }).catch(() => undefined);
      }
    }
  }

  private async feed(signal: AbortSignal): Promise<void> {
    const { projection, live, applied } = this;
    const isStopped = (): boolean => signal.aborted;
    if (this.isResetDue) await projection.reset?.();
    // A commit that failed may have reached its store all the same, so the store says where to go on.
    const position = projection.position ? await this.checked(await projection.position()) : applied.value;
    if (isStopped()) return;
    if (this.isResetDue && position > 0) throw new Error(`Its position is still ${position} after a reset.`);
    this.isResetDue = false;
    if (position > applied.value || position === live.seq) this.failure = undefined;
    applied.next(position);
    for (const pacer = new Pacer(); !isStopped();) {
      for await (const commit of projectedCommits(live, applied.value + 1, live.seq)) {
        const { seq } = commit;
        if (!isStopped()) await projection.apply(commit);
        if (isStopped()) return;
        this.failure = undefined;
        applied.next(seq);
        if (pacer.isDue) await pacer.pause();
      }
      if (applied.value >= live.seq && !isStopped())
        await firstValueFrom(live.entries.pipe(takeUntil(fromEvent(signal, 'abort'))), { defaultValue: undefined });
      // The writer answers its callers first.
      await pacer.pause();
    }
  }

  private async checked(position: Position): Promise<number> {
    const { live } = this;
    const { seq, hash } = typeof position === 'object' ? position : { seq: position, hash: undefined };
    if (!Number.isSafeInteger(seq) || seq < 0) throw new Error('Its position is not a whole number.');
    if (seq > live.seq) await live.sync();
    const isOurs =
      seq <= live.seq && (seq === 0 || hash === undefined || (await live.history.reader.commit(seq)).hash === hash);
    if (isOurs) return seq;
    throw new Error(`It holds a commit ${seq} that this log does not have, as after a restore. Rebuild it.`);
  }
}
