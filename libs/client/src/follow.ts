import { createParser } from 'eventsource-parser';
import type { Call } from './calls';
import type { MetaledgerClient } from './client';
import { Refused, Unreachable } from './errors';

export interface FeedMessage {
  id?: string;
  data: string;
}

export interface FollowOptions {
  signal?: AbortSignal;
  onOpen?: () => void;
  /** Told of each failure that is followed by another try. Throwing ends the feed. */
  onFailure?: (error: Error) => void;
  /** Tries again even after a refusal, as of a token that may yet be renewed. */
  outlastsRefusals?: boolean;
}

/** Three of the server's heartbeats. */
const SILENCE_MS = 30_000;
const RETRY_MS = { first: 100, longest: 2000 };

/** The messages of a feed, with no gap and no repeat, across outages. EventSource could not send a token. */
export async function* follow(
  client: MetaledgerClient,
  call: Call,
  { signal = new AbortController().signal, onOpen, onFailure, outlastsRefusals }: FollowOptions = {},
): AsyncGenerator<FeedMessage> {
  const isStopped = (): boolean => signal.aborted;
  let lastId: string | undefined;
  for (let wait = RETRY_MS.first; !isStopped(); wait = Math.min(wait * 2, RETRY_MS.longest)) {
    try {
      for await (const message of connection(client, call, { lastId, signal, onOpen })) {
        yield message;
        [lastId, wait] = [message.id, RETRY_MS.first];
      }
    } catch (error) {
      if (isStopped()) return;
      if (error instanceof Refused && error.status < 500 && !outlastsRefusals) throw error;
      onFailure?.(error as Error);
    }
    // Listeners that were cut off together should not all come back together.
    await pause(wait * (0.5 + Math.random() / 2), signal);
  }
}

async function* connection(
  client: MetaledgerClient,
  call: Call,
  { lastId, signal, onOpen }: { lastId?: string; signal: AbortSignal; onOpen?: () => void },
): AsyncGenerator<FeedMessage> {
  const hangUp = new AbortController();
  const end = (): void => hangUp.abort(new Unreachable(`The feed of ${client.url} went silent.`));
  const promptly = async <Result>(waiting: Promise<Result>): Promise<Result> => {
    const timer = setTimeout(end, SILENCE_MS);
    return waiting.finally(() => clearTimeout(timer));
  };
  const cut = (cause?: unknown): never => {
    throw new Unreachable(`The feed of ${client.url} was cut.`, undefined, { cause });
  };
  signal.addEventListener('abort', end);
  try {
    const sending = { signal: hangUp.signal, headers: { 'last-event-id': lastId } };
    const { body, headers } = await promptly(client.open(call, sending));
    if (!body || !headers.get('content-type')?.startsWith('text/event-stream'))
      throw new Unreachable(`${client.url} does not answer as Metaledger does.`);
    onOpen?.();
    const messages: FeedMessage[] = [];
    const parser = createParser({ onEvent: (message) => messages.push(message) });
    const [reader, decoder] = [(body as ReadableStream<Uint8Array>).getReader(), new TextDecoder()];
    // Node's fetch forgets its signal once the request has been garbage collected.
    hangUp.signal.addEventListener('abort', () => void reader.cancel().catch(() => undefined));
    for (;;) {
      const { value = cut() } = await promptly(reader.read()).catch(cut);
      parser.feed(decoder.decode(value, { stream: true }));
      yield* messages.splice(0);
    }
  } finally {
    signal.removeEventListener('abort', end);
    end();
  }
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resume) => {
    const done = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', done);
      resume();
    };
    const timer = setTimeout(done, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', done);
  });
}
