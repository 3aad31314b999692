import { LogNeedsRepair } from '../../errors';
import type { EventStoreClient } from './eventstore-client';
import { AccessDenied, deleted } from './eventstore-errors';

const FRESH_MS = 15_000;
const TRUNCATING = ['$maxCount', '$maxAge', '$tb'];
/** A soft delete sets `$tb` to the largest 64-bit number. */
const DELETED_FROM = 2 ** 62;

export const truncated = (stream: string, settings: string): LogNeedsRepair =>
  new LogNeedsRepair(
    `The EventStoreDB stream ${stream} has ${settings} in its metadata, which drops history. Remove that: until the server scavenges, the history comes back.`,
  );

/** Finds out whether the server keeps all of a stream. A deleted or truncated one goes on accepting appends. */
export class Retention {
  private readonly soundAt = new Map<string, number>();

  constructor(private readonly client: EventStoreClient) {}

  /** Relies on a recent check, if there is one. */
  async assertKept(stream: string): Promise<void> {
    if (performance.now() - (this.soundAt.get(stream) ?? -Infinity) > FRESH_MS) await this.check(stream);
  }

  async check(stream: string): Promise<void> {
    const metadata = await unlessDenied(
      this.client.last(`$$${stream}`).then((event) => ({ ...(event?.data as object) })),
    );
    const failure = metadata ? failureIn(stream, metadata) : await this.failureWithoutMetadata(stream);
    this.soundAt.set(stream, failure ? -Infinity : performance.now());
    if (failure) throw failure;
  }

  /** A stream that has held events, and shows none, was deleted. */
  private async failureWithoutMetadata(stream: string): Promise<Error | undefined> {
    const wasWritten = await unlessDenied(this.client.tryAppend(stream));
    return wasWritten && !(await this.client.last(stream)) ? deleted(stream) : undefined;
  }
}

function failureIn(stream: string, metadata: Record<string, unknown>): Error | undefined {
  if (Number(metadata.$tb) > DELETED_FROM) return deleted(stream);
  const settings = TRUNCATING.filter((name) => Number(metadata[name]) > 0);
  return settings.length > 0 ? truncated(stream, settings.join(' and ')) : undefined;
}

const unlessDenied = <Result>(call: Promise<Result>): Promise<Result | undefined> =>
  call.catch((error: unknown) => {
    if (error instanceof AccessDenied) return undefined;
    throw error;
  });
