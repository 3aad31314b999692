import { pipeline } from 'node:stream/promises';
import { type HttpResponse, takeOver } from '../exchange/messages';

/** A reply that writes itself, such as a stream or a page. */
export class RawReply {
  constructor(readonly write: (response: HttpResponse) => unknown) {}

  static text(contentType: string, text: string): RawReply {
    return new RawReply((response) => {
      response.header('content-type', contentType);
      response.send(text);
    });
  }

  /** A reader who leaves ends the chunks. */
  static stream(contentType: string, chunks: AsyncIterable<string | Buffer>): RawReply {
    return new RawReply((response) =>
      pipeline(chunks, takeOver(response, contentType)).catch((error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
      }),
    );
  }
}
