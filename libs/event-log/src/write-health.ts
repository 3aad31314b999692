import { AppendConflict } from './errors';
import { bytesOf, type EventLog, type LogRecord, type StreamName } from './event-log';

const CHECK_EVERY_MS = 5000;
/** A trial is about as large as the write that failed, so that a disk with a few free bytes does not pass it. */
const TRIAL_BYTES = { least: 64 * 1024, most: 1024 * 1024 };

/** Whether a stream can be written. A standby or a full disk answers every read, so reads do not tell. */
export class WriteHealth {
  /** The check that is under way. It never rejects. */
  checking?: Promise<unknown>;
  private failed?: { error: Error; trialBytes: number };
  private checkedAt = -Infinity;

  constructor(
    private readonly log: EventLog,
    private readonly stream: StreamName,
  ) {}

  get failure(): Error | undefined {
    return this.failed?.error ?? this.log.knownFault?.(this.stream);
  }

  noteSuccess(): void {
    this.failed = undefined;
  }

  noteFailure(records: readonly LogRecord[], error: unknown): void {
    if (error instanceof AppendConflict) return;
    const bytes = records.reduce((sum, record) => sum + bytesOf(record), TRIAL_BYTES.least);
    this.failed = { error: error as Error, trialBytes: Math.min(bytes, TRIAL_BYTES.most) };
  }

  /** A check is due now and then, and always while writes fail. */
  async checkIfDue(): Promise<void> {
    if (this.checking || (!this.failure && performance.now() - this.checkedAt < CHECK_EVERY_MS)) return;
    const check = this.check();
    this.checking = check.catch(() => undefined).finally(() => (this.checking = undefined));
    await check;
  }

  private async check(): Promise<void> {
    const before = this.failed;
    const trialBytes = before?.trialBytes ?? 0;
    this.checkedAt = performance.now();
    // An append that ends meanwhile knows better than this check.
    try {
      await this.log.assertWritable(this.stream, trialBytes);
      if (this.failed === before) this.failed = undefined;
    } catch (error) {
      if (this.failed === before) this.failed = { error: error as Error, trialBytes };
      throw error;
    }
  }
}
