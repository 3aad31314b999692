import { Store } from '../state/store';
import { open } from './client';
import { head, noteCommit } from './head';

const RETRY_MS = 2000;

export const feedIsLive = new Store(false);

/** Follows the log until the signal aborts. EventSource cannot send a token, so the stream is read by hand. */
export async function followLog(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // Whatever ends the stream, the remedy is to resume it.
    await readFeed(signal).catch(() => undefined);
    feedIsLive.set(false);
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

async function readFeed(signal: AbortSignal): Promise<void> {
  const { body } = await open({ path: '/log/watch', query: { after: head.value, maxEvents: 0 } }, signal);
  if (!body) return;
  feedIsLive.set(true);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('id: ')) noteCommit(Number(line.slice(4)));
  }
}
