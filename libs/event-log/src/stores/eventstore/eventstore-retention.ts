import type { RecordedEvent } from '@eventstore/db-client';
import type { LogNeedsRepair } from '../../errors';
import type { EventStoreClient } from './eventstore-client';
import { AccessDenied, lostEvents, softDeleted, truncated } from './eventstore-errors';

const FRESH_MS = 15_000;
const TRUNCATING = ['$maxCount', '$maxAge', '$tb'];
/** A soft delete sets `$tb` to the largest 64-bit number. */
const DELETED_FROM = 2 ** 62;

/** Finds out whether the server keeps all of a stream. A deleted or truncated one goes on accepting appends. */
export class Retention {
  private readonly verdicts = new Map<string, { fault?: LogNeedsRepair; at: number }>();

  constructor(private readonly client: EventStoreClient) {}

  /** What the latest look at the stream found wrong. */
  faultOf(stream: string): LogNeedsRepair | undefined {
    return this.verdicts.get(stream)?.fault;
  }

  /** Relies on a recent check, if that found no fault. */
  async assertKept(stream: string): Promise<void> {
    const { fault, at = -Infinity } = this.verdicts.get(stream) ?? {};
    if (fault || performance.now() - at > FRESH_MS) await this.check(stream);
  }

  async check(stream: string): Promise<void> {
    const metadata = await unlessDenied(
      this.client.last(`$$${stream}`).then((event) => ({ ...(event?.data as object) })),
    );
    const fault = (metadata && faultIn(stream, metadata)) ?? (await this.faultOfEvents(stream, !metadata));
    this.verdicts.set(stream, { fault, at: performance.now() });
    if (fault) throw fault;
  }

  /** For a read that has found events missing. A check may know the cause. */
  async reportLoss(stream: string): Promise<never> {
    const fault = lostEvents(stream);
    this.verdicts.set(stream, { fault, at: performance.now() });
    await this.check(stream);
    throw fault;
  }

  /** The first event is the first to go, and any reader sees that. */
  private async faultOfEvents(stream: string, mayBeDeleted: boolean): Promise<LogNeedsRepair | undefined> {
    const first = await this.first(stream);
    if (first) return first.revision > 0n ? lostEvents(stream) : undefined;
    // A stream that has held events, and still shows none after that answer, was deleted.
    const wasWritten = mayBeDeleted && (await unlessDenied(this.client.tryAppend(stream)));
    return wasWritten && !(await this.first(stream)) ? softDeleted(stream) : undefined;
  }

  private async first(stream: string): Promise<RecordedEvent | undefined> {
    return (await this.client.read(stream, { maxCount: 1 }))[0];
  }
}

function faultIn(stream: string, metadata: Record<string, unknown>): LogNeedsRepair | undefined {
  if (Number(metadata.$tb) > DELETED_FROM) return softDeleted(stream);
  const settings = TRUNCATING.filter((name) => Number(metadata[name]) > 0);
  return settings.length > 0 ? truncated(stream, settings) : undefined;
}

const unlessDenied = <Result>(call: Promise<Result>): Promise<Result | undefined> =>
  call.catch((error: unknown) => {
    if (error instanceof AccessDenied) return undefined;
    throw error;
  });
