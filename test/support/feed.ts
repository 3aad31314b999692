import { get } from 'node:http';
import type { Client } from './client';
import { eventually } from './server';

export function watch(sandbox, { url, token }: Client, query = '') {
  const feed = {
    text: '',
    ended: false,
    response: undefined,
    ids: () => [...feed.text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id)),
  };
  const request = get(
    `${url}/api/v1/log/watch${query}`,
    { headers: { authorization: `Bearer ${token}` } },
    (response) => {
      feed.response = response
        .on('data', (chunk) => (feed.text += chunk))
        .on('error', () => undefined)
        .on('close', () => (feed.ended = true));
    },
  );
  sandbox.defer(() => request.on('error', () => undefined).destroy());
  return eventually(() => {
    expect(feed.response?.statusCode).toBe(200);
    return feed;
  });
}
