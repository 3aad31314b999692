import { binaryEvent } from '@eventstore/db-client';
import type {
  BinaryEventData,
  Credentials,
  ReadStreamOptions,
  RecordedEvent,
  WrongExpectedVersionError,
} from '@eventstore/db-client';
import { AppendConflict, LogNeedsRepair, OutcomeUnknown, reasonOf } from '../../errors';
import { NO_PAYLOAD } from '../../event-log';
import { Backoff } from '../backoff';
import { progressOf, TIMEOUT_MS, timeoutFor, withDeadline } from '../deadline';
import { EventStoreConnection, NoLeader } from './eventstore-connection';
import { explain, startedAgain, typeOf } from './eventstore-errors';
import type { EventStoreSettings } from './eventstore-url';

const NO_SUCH_REVISION = 2n ** 53n;

/** The calls that we need, with the client's sharp edges covered. */
export class EventStoreClient {
  private readonly connection: EventStoreConnection;
  /** Credentials on each call select the plain Append RPC. The default batching path has no deadline, and can crash the process. */
  private readonly options: { credentials: Credentials; requiresLeader: true };
  /** Ways to end each subscription, and whether the server has confirmed it. */
  private readonly subscriptions = new Map<() => void, boolean>();
  private closed = false;

  constructor(private readonly settings: EventStoreSettings) {
    this.options = { credentials: settings.credentials, requiresLeader: true };
    this.connection = new EventStoreConnection(settings, () => {
      for (const unsubscribe of this.subscriptions.keys()) unsubscribe();
    });
  }

  /** Stays the same for as long as the server is known not to have restarted. Only a subscription can show that. */
  get contact(): number | undefined {
    return [...this.subscriptions.values()].includes(true) ? this.connection.losses : undefined;
  }

  /** `length` is how many events the stream must hold. */
  async append(stream: string, length: number, events: BinaryEventData[]): Promise<void> {
    const { success, revision } = await this.send(stream, length === 0 ? 'no_stream' : BigInt(length - 1), events);
    if (!success) throw new AppendConflict();
    // A stream that was deleted takes a first append again, but goes on with its old numbers.
    if (revision !== BigInt(length + events.length - 1)) throw startedAgain(stream);
  }

  /**
   * Offers an event at a revision that no stream has, so nothing is written. It fails if we may not write, and else
   * says whether the stream has ever held an event.
   */
  async tryAppend(stream: string): Promise<boolean> {
    const event = binaryEvent({ type: 'metaledger.trial', data: NO_PAYLOAD });
    return (await this.send(stream, NO_SUCH_REVISION, [event])).revision >= 0n;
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
      throw explain(error, stream, 'read', this.settings);
    }
  }

  async last(stream: string): Promise<RecordedEvent | undefined> {
    return (await this.read(stream, { direction: 'backwards', fromRevision: 'end', maxCount: 1 }))[0];
  }

  /** The client never resubscribes, and a dropped subscription may end as if nothing were wrong. */
  subscribe(stream: string, onEvent: (event?: RecordedEvent) => void): () => void {
    const backoff = new Backoff();
    let unsubscribe = (): void => undefined;
    void backoff.repeat(async () => {
      const subscription = this.connection.client.subscribeToStream(stream, { ...this.options, fromRevision: 'end' });
      const end = (unsubscribe = () => {
        if (!this.subscriptions.delete(end)) return;
        this.connection.losses++;
        subscription.unsubscribe().catch(() => undefined);
      });
      this.subscriptions.set(end, false);
      // Whatever came while we were away is read by position, not from the subscription.
      subscription.on('error', end).on('confirmation', () => {
        if (this.subscriptions.has(end)) this.subscriptions.set(end, true);
        backoff.reset();
        onEvent();
      });
      try {
        for await (const { event } of subscription) onEvent(event);
      } finally {
        end();
      }
    });
    return () => {
      backoff.stop();
      unsubscribe();
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    await withDeadline(this.connection.client.dispose(), TIMEOUT_MS).catch(() => undefined);
  }

  /** `revision` is where the stream ends now, or -1. */
  private async send(
    stream: string,
    expectedRevision: bigint | 'no_stream',
    events: BinaryEventData[],
  ): Promise<{ success: boolean; revision: bigint }> {
    const bytes = events.reduce((sum, { data }) => sum + data.length, 0);
    const deadline = timeoutFor(bytes, this.settings.callMs);
    try {
      const { success, nextExpectedRevision } = await this.connection.call(
        () => this.connection.client.appendToStream(stream, events, { ...this.options, expectedRevision, deadline }),
        deadline + 200,
      );
      // It is false only if the URL has turned throwOnAppendFailure off.
      return { success, revision: nextExpectedRevision };
    } catch (error) {
      if (typeOf(error) === 'wrong-expected-version') {
        const { actualVersion } = error as WrongExpectedVersionError;
        return { success: false, revision: actualVersion === 'no_stream' ? -1n : actualVersion };
      }
      // Only these say for certain that nothing was written.
      const failure = explain(error, stream, 'write', this.settings);
      throw failure instanceof LogNeedsRepair || failure instanceof NoLeader
        ? failure
        : new OutcomeUnknown(reasonOf(failure));
    }
  }

  private async readOnce(
    stream: string,
    options: ReadStreamOptions,
    isEnough: (event: RecordedEvent) => boolean,
  ): Promise<RecordedEvent[]> {
    const events: RecordedEvent[] = [];
    let cancel = (): Promise<void> => Promise.resolve();
    const collect = async (): Promise<void> => {
      const reading = this.connection.client.readStream(stream, { ...this.options, ...options });
      cancel = () => reading.cancel();
      for await (const { event } of reading.on('error', () => undefined)) {
        if (!event) throw new Error('the stream holds a link to nothing');
        events.push(event);
        if (isEnough(event)) break;
      }
    };
    try {
      // The client ignores deadlines on reads.
      await this.connection.call(
        collect,
        this.settings.callMs,
        progressOf(() => events.length),
      );
    } finally {
      // Leaving the loop does not end the call.
      cancel().catch(() => undefined);
    }
    // A read that was cancelled ends as if it were complete.
    if (this.closed) throw new Error('the client was closed');
    return events;
  }
}
