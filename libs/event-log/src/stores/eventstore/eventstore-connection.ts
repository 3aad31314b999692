import { setImmediate as nextTurn } from 'node:timers/promises';
import { EventStoreDBClient, UnavailableError } from '@eventstore/db-client';
import { LogUnavailable, reasonOf } from '../../errors';
import { NoAnswer, withDeadline } from '../deadline';
import { typeOf } from './eventstore-errors';
import { sendNoAddressAsName } from './eventstore-tls';
import { type EventStoreSettings, invalidUrl } from './eventstore-url';

/** What client 6.2.1 has but does not export. */
interface Internals {
  getChannel: () => Promise<unknown>;
  handleError: (failed: { getChannel(): unknown }, error: unknown) => Promise<void>;
}

/** After these errors the server is known to be there. */
const ANSWERS = ['wrong-expected-version', 'stream-not-found', 'access-denied'];

export class NoLeader extends LogUnavailable {}

/** The client's channel to the leader: found before a call, and given up when a call gets no answer. */
export class EventStoreConnection {
  readonly client: EventStoreDBClient;
  /** How often contact with the server may have been lost. */
  losses = 0;
  private readonly internals: Internals;
  /** What must be done before a channel is asked for. */
  private preparing?: Promise<void>;

  constructor(
    private readonly settings: EventStoreSettings,
    private readonly onGivenUp: () => void,
  ) {
    try {
      this.client = EventStoreDBClient.connectionString(settings.connectionString);
    } catch {
      throw invalidUrl();
    }
    this.internals = this.client as unknown as Internals;
    if (settings.usesTls) this.preparing = sendNoAddressAsName(this.client);
    // The client neither awaits nor catches this, so a discovery that fails would end the process. So would closing
    // the channel under an append that is just starting, which is why it gets a turn of its own.
    const { handleError } = this.internals;
    this.internals.handleError = (failed, error) =>
      (this.preparing = nextTurn()
        .then(() => handleError(failed, error))
        .catch(() => undefined));
  }

  /** Throws `NoLeader` if `work` was not even started. */
  async call<Result>(work: () => Promise<Result>, ms: number, isProgressing?: () => boolean): Promise<Result> {
    const channel = await this.channel();
    try {
      return await withDeadline(work(), ms, isProgressing);
    } catch (error) {
      if (!ANSWERS.includes(typeOf(error))) this.losses++;
      // A frozen server keeps its connections open, so the client would go on calling it.
      if (error instanceof NoAnswer || typeOf(error) === 'deadline-exceeded') {
        void this.internals.handleError({ getChannel: () => channel }, new UnavailableError());
        this.onGivenUp();
      }
      throw error;
    }
  }

  private async channel(): Promise<unknown> {
    const found = Promise.resolve(this.preparing).then(this.internals.getChannel);
    try {
      return await withDeadline(found, this.settings.discoveryMs);
    } catch (error) {
      this.losses++;
      throw new NoLeader(
        `The EventStoreDB log is unavailable, since no host of the URL names a leader. The client reported: ${reasonOf(error).replace(/\.$/, '')}.`,
      );
    }
  }
}
