import type { HttpRequest } from '../exchange/messages';
import { RawReply } from './raw-reply';

/**
 * A stream whose reader can tell if it is cut. HTTP/1.1 marks its end. In HTTP/1.0, which nginx speaks to a server by
 * default, only a length can, so the chunks are then read twice.
 */
export async function download(
  request: HttpRequest,
  {
    contentType,
    headers,
    chunks,
  }: { contentType: string; headers: Record<string, string>; chunks: () => AsyncIterable<Buffer> },
): Promise<RawReply> {
  const { httpVersion, socket } = request.raw;
  let length: number | undefined;
  if (httpVersion === '1.0') {
    length = 0;
    for await (const chunk of chunks()) {
      if (socket.destroyed) break;
      length += chunk.length;
    }
  }
  const reply = RawReply.stream(contentType, length === undefined ? chunks() : exactly(length, chunks()));
  return new RawReply((response) => {
    for (const [name, value] of Object.entries(headers)) response.header(name, value);
    if (length !== undefined) response.header('content-length', String(length));
    return reply.write(response);
  });
}

/** The second reading may differ, as after an erasure. The last chunk is held back until it is known not to. */
async function* exactly(length: number, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let left = length;
  let last: Buffer | undefined;
  for await (const chunk of chunks) {
    if ((left -= chunk.length) < 0) break;
    if (last) yield last;
    last = chunk;
  }
  if (left !== 0) throw new Error('The download changed while it was sent, so it was cut off.');
  if (last) yield last;
}
