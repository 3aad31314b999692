import type { Precondition } from '@metaledger/catalog';
import { headerOf, type HttpRequest } from './platform';

/** A proxy that compresses a reply may weaken its ETag, or add the encoding to it. */
export const tagsIn = (header: string): string[] =>
  header.split(',').map((tag) =>
    tag
      .trim()
      .replace(/^W\//, '')
      .replaceAll('"', '')
      .replace(/[-;:]+(gzip|br|deflate|zstd)$/i, ''),
  );

export function preconditionOf(request: HttpRequest): Precondition {
  const ifMatch = headerOf(request, 'if-match');
  // An item's ETag is its hash, and then perhaps a digest of what else the read showed.
  return {
    ifMatch: ifMatch === undefined ? undefined : tagsIn(ifMatch).map((tag) => tag.split('+', 1)[0] ?? ''),
    createOnly: headerOf(request, 'if-none-match') === '*',
  };
}
