import type { HttpRequest } from '@metaledger/http';
import { dropCredentials } from '@metaledger/model';

/** These say nothing of who is calling, and their words are common in messages. */
const HARMLESS_HEADER = /^(accept.*|cache-control|connection|content-.*|host|sec-.*|user-agent)$/;
const SHORTEST_SECRET = 4;

/** What a host's sign-in threw, for the log. It may quote what it was checking, so what the request brought is left out. */
export function withoutSecretsOf({ headers, url }: HttpRequest, error: unknown): string {
  const brought = Object.entries(headers).flatMap(([name, value = []]) => (HARMLESS_HEADER.test(name) ? [] : value));
  const words = [...brought, url.split('?')[1] ?? '']
    .flatMap((text) => text.split(/[\s;,&="]+/))
    .filter((word) => word.length >= SHORTEST_SECRET)
    .sort((left, right) => right.length - left.length);
  const text = words.reduce((message, word) => message.replaceAll(word, '…'), String(error));
  return (dropCredentials({ words: text.split(' ') }).body.words as string[]).join(' ');
}
