import { Inject, Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Clock, type Logger, LOGGER } from '@metaledger/platform';
import { reasonOf } from '../errors';
import { EVENT_LOG, type EventLog, type StreamName } from '../event-log';
import type { Erasures } from '../format/erasures';
import { HashChainedStream } from '../hash-chained-stream';

interface Written {
  events: { event: 'BytesRemoved'; stream: StreamName; through: number }[];
}

/**
 * Takes erased bodies out of the store. An erasure is committed first and carried out second, so the store notes how
 * far that has come, and whatever a crash has left undone is done at the next boot.
 */
@Injectable()
export class ByteRemover {
  private readonly notes: HashChainedStream<Written>;
  private readonly doneThrough = new Map<StreamName, number>();
  private readonly lock = new Mutex();

  constructor(
    @Inject(EVENT_LOG) private readonly log: EventLog,
    @Inject(LOGGER) private readonly logger: Logger,
    clock: Clock,
  ) {
    this.notes = new HashChainedStream<Written>(log, clock, 'erasures', (entries) => {
      for (const { stream, through } of entries.flatMap(({ header }) => header.events))
        this.doneThrough.set(stream, Math.max(through, this.doneThrough.get(stream) ?? 0));
    });
  }

  /** Whether the store is now free of a stream's erased bodies. A failure is logged, since the erasure stands. */
  async finish(stream: StreamName, erasures: Erasures): Promise<boolean> {
    let reason = 'the store cannot change its records, this node may not, or a long read holds them';
    try {
      if (await this.lock.runExclusive(() => this.remove(stream, erasures))) return true;
    } catch (error) {
      reason = reasonOf(error);
    }
    this.logger.warn({ stream, reason }, 'erased bodies are not served, but their bytes are still in the store');
    return false;
  }

  close(): Promise<void> {
    return this.lock.waitForUnlock();
  }

  private async remove(stream: StreamName, { all }: Erasures): Promise<boolean> {
    if (all.length > 0) await this.notes.sync();
    const undone = all.filter(({ seq }) => seq > (this.doneThrough.get(stream) ?? 0));
    const through = undone.at(-1)?.seq;
    if (through === undefined) return true;
    if (!(await this.log.erase(stream, undone))) return false;
    await this.notes.write(() => ({ events: [{ event: 'BytesRemoved', stream, through }] }));
    return true;
  }
}
