import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveCatalog } from '../live-catalog';

const STREAK_MS = 100;
const CONTENDED_FOR_MS = 1000;
const LONGEST_PAUSE_MS = 50;

/**
 * Keeps one busy node from starving the others. A node that has just appended is at the head already, while its
 * rivals must first read, so it would win every race. It therefore waits for about as long as they need: after each
 * win while others are writing, and once in a long streak, in case one is trying and never succeeds.
 */
export class WriterFairness {
  private streakStart = 0;
  private lastWin = -Infinity;
  private pauseMs = 0;

  constructor(private readonly live: LiveCatalog) {}

  won(appendMs: number): void {
    const now = performance.now();
    this.pauseMs = Math.min(LONGEST_PAUSE_MS, 1 + 2 * appendMs);
    if (now - appendMs - this.lastWin > this.pauseMs) this.streakStart = now;
    this.lastWin = now;
  }

  /** Undefined when there is no reason to wait. */
  giveWay(): Promise<void> | undefined {
    const { stream, lastForeignCommitAt } = this.live;
    const now = performance.now();
    const contended = now - lastForeignCommitAt < CONTENDED_FOR_MS;
    // With SQLite a rival reads and appends within one turn of its event loop, so a streak cannot shut it out.
    const streaking = stream.log.kind !== 'sqlite' && now - this.streakStart > STREAK_MS;
    const remaining = this.lastWin + this.pauseMs - now;
    if (remaining <= 0 || !(contended || streaking) || lastForeignCommitAt > this.lastWin) return undefined;
    this.streakStart = now;
    return sleep(remaining);
  }
}
