import { api, follow } from '@metaledger/client';
import { Store } from './store';
import { client } from './client';
import { head, noteCommit, noteErasure } from './head';
import type { Commit } from './replies';

export const feedIsLive = new Store(false);

/** Follows the log until the signal aborts. */
export async function followLog(signal: AbortSignal): Promise<void> {
  const commits = follow(client, api.get('/log/watch', { query: { after: head.value, maxEvents: 0 } }), {
    signal,
    outlastsRefusals: true,
    onOpen: () => feedIsLive.set(true),
    onFailure: () => feedIsLive.set(false),
  });
  for await (const { id = 0, data } of commits) {
    noteCommit(Number(id));
    if ((JSON.parse(data) as Partial<Commit>).command === 'erase') noteErasure(Number(id));
  }
  feedIsLive.set(false);
}
