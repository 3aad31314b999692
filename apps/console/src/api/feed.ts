import { EventSourceParserStream } from 'eventsource-parser/stream';
import { Store } from '../state/store';
import { api } from './calls';
import { open } from './client';
import { head, noteCommit } from './head';

const RETRY_MS = 2000;

export const feedIsLive = new Store(false);

/** Follows the log until the signal aborts. EventSource cannot send a token, so this uses fetch. */
export async function followLog(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // The stream is opened again, whatever ended it.
    await readFeed(signal).catch(() => undefined);
    feedIsLive.set(false);
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function readFeed(signal: AbortSignal): Promise<void> {
  const { body } = await open(api.get('/log/watch', { query: { after: head.value, maxEvents: 0 } }), signal);
  if (!body) return;
  feedIsLive.set(true);
  const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  await events.pipeTo(new WritableStream({ write: ({ id }) => noteCommit(Number(id ?? 0)) }));
}
