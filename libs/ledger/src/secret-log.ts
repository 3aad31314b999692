import { Inject, Injectable } from '@nestjs/common';
import { Clock } from '@metaledger/core';
import { EVENT_LOG, type EventLog, HashChainedStream } from '@metaledger/event-log';

export interface Sealed {
  keyId: string;
  iv: string;
  tag: string;
  ciphertext: string;
}

export type SealedSecret = { reference: string; datasource: string } & Sealed;

interface Written {
  events: ({ event: 'SecretSealed' } & SealedSecret)[];
}

/** Sealed secrets have a stream of their own, which no read or export of the catalog shows. It is read on need. */
@Injectable()
export class SecretLog {
  private readonly stream: HashChainedStream<Written>;
  private readonly byReference = new Map<string, SealedSecret>();

  constructor(@Inject(EVENT_LOG) log: EventLog, clock: Clock) {
    this.stream = new HashChainedStream<Written>(log, clock, 'secrets', (entries) => {
      for (const event of entries.flatMap(({ header }) => header.events)) this.byReference.set(event.reference, event);
    });
  }

  /** As far as this node has read. */
  readonly holds = (reference: string, names: readonly string[]): boolean =>
    names.includes(this.byReference.get(reference)?.datasource ?? '');

  async find(reference: string): Promise<SealedSecret | undefined> {
    if (!this.byReference.has(reference)) await this.stream.sync();
    return this.byReference.get(reference);
  }

  /** Runs work that asks which secrets are held. If one was not, it reads the stream's end and runs the work again. */
  async asking<Result>(work: (holds: SecretLog['holds']) => Result | Promise<Result>): Promise<Result> {
    const missed: string[] = [];
    try {
      const result = await work((reference, names) => this.holds(reference, names) || !missed.push(reference));
      if (missed.length === 0) return result;
    } catch (error) {
      if (missed.length === 0) throw error;
    }
    await this.stream.sync();
    return work(this.holds);
  }

  /** Repeating it does nothing. A secret that no commit names is inert. */
  keep(secret: SealedSecret): Promise<void> {
    return this.stream.write(() =>
      this.byReference.has(secret.reference) ? undefined : { events: [{ event: 'SecretSealed', ...secret }] },
    );
  }
}
