import {
  type BinaryEventData,
  type Credentials,
  EventStoreDBClient,
  type ReadStreamOptions,
  type RecordedEvent,
} from '@eventstore/db-client';
import { AppendConflict, LogError, LogUnavailable, OutcomeUnknown, reasonOf } from '../errors';
import { Backoff } from './backoff';
import { progressOf, TIMEOUT_MS, timeoutFor, withDeadline } from './deadline';

/** These say for certain that nothing was written, and trying again will not help. After any other error it may. */
const REJECTIONS = ['access-denied', 'stream-deleted', 'maximum-append-size-exceeded'];

const typeOf = (error: unknown): string => (error as { type?: string }).type ?? '';

const unavailable = (error: unknown): LogUnavailable =>
  new LogUnavailable(`The EventStoreDB log is unavailable: ${typeOf(error) || 'error'}, ${reasonOf(error)}.`);

/** The three calls that we need, with the client's sharp edges covered. */
export class EventStoreClient {
  private readonly client: EventStoreDBClient;
  /** Credentials on each call select the plain Append RPC. The default batching path has no deadline, and can crash the process. */
  private readonly call: { credentials: Credentials; requiresLeader: true };
  private closed = false;

  constructor(url: string) {
    const [, scheme = '', user, address = ''] = /^([^/]*\/\/)(?:([^/?]*)@)?(.*)$/.exec(url) ?? [];
    if (user === undefined && !/[?&]tls=false/i.test(address)) {
      throw new LogError('An EventStoreDB URL with TLS needs a user and a password: esdb://USER:PASSWORD@HOST.');
    }
    try {
      // Without TLS they are never sent, so placeholders do.
      const [username = '', ...password] = (user ?? 'unused:unused').split(':').map(decodeURIComponent);
      this.call = { credentials: { username, password: password.join(':') }, requiresLeader: true };
      // The client gets no password in its URL, which it prints when debugging is on.
      this.client = EventStoreDBClient.connectionString(scheme + address);
    } catch {
      throw new LogError('The EventStoreDB URL is not valid. It looks like esdb://HOST:2113?tls=false.');
    }
  }

  /** `length` is how many events the stream must hold. */
  async append(stream: string, length: number, events: BinaryEventData[]): Promise<void> {
    const deadline = timeoutFor(events.reduce((bytes, { data }) => bytes + data.length, 0));
    const expectedRevision = length === 0 ? 'no_stream' : BigInt(length - 1);
    try {
      const result = await withDeadline(
        this.client.appendToStream(stream, events, { ...this.call, expectedRevision, deadline }),
        deadline + 200,
      );
      // The URL may have turned throwOnAppendFailure off.
      if (!result.success) throw new AppendConflict();
    } catch (error) {
      if (error instanceof AppendConflict || typeOf(error) === 'wrong-expected-version') throw new AppendConflict();
      throw REJECTIONS.includes(typeOf(error)) ? unavailable(error) : new OutcomeUnknown(reasonOf(error));
    }
  }

  /** Stops early once `isEnough` says so. A failed call makes the client reconnect, so a new leader takes one more try. */
  async read(
    stream: string,
    options: ReadStreamOptions,
    isEnough: (event: RecordedEvent) => boolean = () => false,
  ): Promise<RecordedEvent[]> {
    try {
      return await this.readOnce(stream, options, isEnough).catch((error: unknown) => {
        if (typeOf(error) !== 'not-leader') throw error;
        return this.readOnce(stream, options, isEnough);
      });
    } catch (error) {
      if (typeOf(error) === 'stream-not-found') return [];
      throw unavailable(error);
    }
  }

  /** The client never resubscribes, and a dropped subscription may end as if nothing were wrong. */
  subscribe(stream: string, onChange: () => void): () => void {
    const backoff = new Backoff();
    let unsubscribe = (): Promise<void> => Promise.resolve();
    void backoff.repeat(async () => {
      const subscription = this.client.subscribeToStream(stream, { ...this.call, fromRevision: 'end' });
      unsubscribe = () => subscription.unsubscribe().catch(() => undefined);
      // Whatever came while we were away is read by position, not from the subscription.
      subscription.on('error', () => undefined).on('confirmation', onChange);
      try {
        for await (const { event } of subscription) {
          backoff.reset();
          if (event) onChange();
        }
      } finally {
        await unsubscribe();
      }
    });
    return () => {
      backoff.stop();
      void unsubscribe();
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    await withDeadline(this.client.dispose(), TIMEOUT_MS).catch(() => undefined);
  }

  private async readOnce(
    stream: string,
    options: ReadStreamOptions,
    isEnough: (event: RecordedEvent) => boolean,
  ): Promise<RecordedEvent[]> {
    const reading = this.client.readStream(stream, { ...this.call, ...options });
    reading.on('error', () => undefined);
    const events: RecordedEvent[] = [];
    const collect = async (): Promise<void> => {
      for await (const { event } of reading) {
        if (!event) throw new Error('the stream holds a link to nothing');
        events.push(event);
        if (isEnough(event)) break;
      }
    };
    try {
      // The client ignores deadlines on reads.
      await withDeadline(
        collect(),
        TIMEOUT_MS,
        progressOf(() => events.length),
      );
    } finally {
      // Leaving the loop does not end the call.
      reading.cancel().catch(() => undefined);
    }
    // A read that was cancelled ends as if it were complete.
    if (this.closed) throw new Error('the client was closed');
    return events;
  }
}
