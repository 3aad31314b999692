import { get } from 'node:http';
import type { Client } from './client';
import { eventually } from './server';

export function watch(sandbox, { url, token, headers }: Client, query = '', route = '/log/watch') {
  const feed = {
    text: '',
    ended: false,
    response: undefined,
    events: () => [...feed.text.matchAll(/^data: (.*)\n\n/gm)].map(([, json]) => JSON.parse(json)),
    ids: () => [...feed.text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id)),
  };
  const request = get(
    `${url}/api/v1${route}${query}`,
    { headers: { authorization: `Bearer ${token}`, ...headers } },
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
