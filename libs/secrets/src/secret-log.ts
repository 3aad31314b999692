import { Inject, Injectable } from '@nestjs/common';
import {
  Bodies,
  type Entry,
  type ErasedBody,
  ERASURE,
  erasureIn,
  Erasures,
  EVENT_LOG,
  type EventLog,
  HashChainedStream,
  hashOf,
} from '@metaledger/event-log';
import { ByteRemover } from '@metaledger/event-log/erasure/byte-remover';
import { Clock } from '@metaledger/platform';

export interface Sealed {
  keyId: string;
  iv: string;
  tag: string;
  ciphertext: string;
}

interface Owner {
  reference: string;
  datasource: string;
}

export type SealedSecret = Owner & Sealed;

/** `body` is absent for a secret that version 0.1.0 or 0.2.0 put in a header, where nothing can be erased. */
export type KeptSecret = SealedSecret & { body?: ErasedBody };

type SealedEvent = { event: 'SecretSealed' } & Owner & ((Sealed & { hash?: undefined }) | { hash: string });

interface Written {
  events: (SealedEvent | { event: typeof ERASURE; bodies: ErasedBody[] })[];
}

/** Sealed secrets have a stream of their own, which no read or export of the catalog shows. It is read on need. */
@Injectable()
export class SecretLog {
  private readonly stream: HashChainedStream<Written>;
  private readonly byReference = new Map<string, KeptSecret>();
  private readonly erasures = new Erasures();
  /** The secrets that stand in headers, superseded or not. */
  readonly inHeaders: SealedSecret[] = [];

  constructor(
    @Inject(EVENT_LOG) log: EventLog,
    clock: Clock,

    private readonly remover: ByteRemover,
  ) {
    this.stream = new HashChainedStream<Written>(
      log,
      clock,
      'secrets',
      (entries) => entries.forEach((entry) => this.apply(entry)),
      { payloads: true },
    );
  }

  /** As far as this node has read. */
  readonly holds = (reference: string, names: readonly string[]): boolean =>
    names.includes(this.byReference.get(reference)?.datasource ?? '');

  /** Another node may have sealed it again, so the stream's end is read unless what is known `isUsable`. */
  async find(reference: string, isUsable: (secret: Sealed) => boolean): Promise<SealedSecret | undefined> {
    const known = this.byReference.get(reference);
    if (!known || !isUsable(known)) await this.stream.sync();
    return this.byReference.get(reference);
  }

  async all(): Promise<KeptSecret[]> {
    await this.stream.sync();
    return [...this.byReference.values()];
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
  keep({ reference, datasource, ...sealed }: SealedSecret): Promise<void> {
    const body = JSON.stringify(sealed);
    const events: Written['events'] = [{ event: 'SecretSealed', reference, datasource, hash: hashOf(body) }];
    return this.stream.write(() => (this.byReference.has(reference) ? undefined : { events }), [body]);
  }

  /** Puts another seal in a secret's place and erases the old one, in one record. False if another writer was first. */
  async replace(old: KeptSecret, sealed: Sealed): Promise<boolean> {
    const [{ reference, datasource }, body] = [old, JSON.stringify(sealed)];
    const events: Written['events'] = [{ event: 'SecretSealed', reference, datasource, hash: hashOf(body) }];
    if (old.body) events.push({ event: ERASURE, bodies: [old.body] });
    await this.stream.write(() => (this.byReference.get(reference) === old ? { events } : undefined), [body]);
    return this.byReference.get(reference)?.iv === sealed.iv;
  }

  /** Takes superseded seals out of the store, and says whether it is free of them. */
  async finishErasures(): Promise<boolean> {
    await this.stream.sync();
    return this.remover.finish('secrets', this.erasures);
  }

  private apply(entry: Entry<Written>): void {
    const { header } = entry;
    const bodies = new Bodies(entry);
    for (const event of header.events) {
      if (event.event !== 'SecretSealed') continue;
      const { reference, datasource, hash } = event;
      if (hash === undefined) {
        this.byReference.set(reference, event);
        this.inHeaders.push(event);
        continue;
      }
      // An erased seal has its successor further on.
      const text = bodies.text(hash);
      const body = { hash, seqs: [header.seq] };
      if (text !== undefined)
        this.byReference.set(reference, { reference, datasource, ...(JSON.parse(text) as Sealed), body });
    }
    this.erasures.add(erasureIn(header));
  }
}
