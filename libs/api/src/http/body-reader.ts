import { Refusal } from '@metaledger/catalog';
import { Overloaded } from '@metaledger/ledger';
import { headerOf, type HttpRequest, rawRequest } from './platform';

export interface BodyLimit {
  bytes: number;
  /** The limit as the caller should hear of it. */
  described: string;
}

const MIB = 1024 * 1024;

export const BODY_LIMITS = {
  // An item is measured as compact JSON. This leaves room for the white space around it.
  item: { bytes: 4 * MIB, described: '512 KiB for one item' },
  bundle: { bytes: 64 * MIB, described: '64 MiB for one bundle' },
  records: { bytes: 16 * MIB, described: '16 MiB for records' },
  command: { bytes: MIB, described: '1 MiB for this request' },
} satisfies Record<string, BodyLimit>;

/** Parsed and judged, a body takes several times its size, so only this much is worked on at once. */
const IN_FLIGHT_BYTES = 96 * MIB;

/** Reads request bodies, within each route's limit and a budget for all of them together. */
export class BodyReader {
  private inFlight = 0;

  /** `charge` is told the bytes that were taken from the budget, to `release` once the request is answered. */
  read(request: HttpRequest, limit: BodyLimit, charge: (bytes: number) => void): Promise<Buffer> {
    const stream = rawRequest(request);
    if ((headerOf(request, 'content-encoding') ?? 'identity') !== 'identity')
      throw new Refusal('INVALID_REQUEST', 'A compressed body is not accepted. Send plain JSON.');
    // A host's catch-all parser got there first.
    if (stream.readableEnded)
      return Promise.resolve(
        Buffer.isBuffer(request.body)
          ? request.body
          : Buffer.from(typeof request.body === 'string' ? request.body : JSON.stringify(request.body ?? {})),
      );

    let reserved = 0;
    const reserve = (total: number): Error | undefined => {
      if (total > limit.bytes)
        return new Refusal('PAYLOAD_TOO_LARGE', `The body is larger than the limit of ${limit.described}.`);
      if (total <= reserved) return undefined;
      if (this.inFlight + total - reserved > IN_FLIGHT_BYTES)
        return new Overloaded('The limit of 96 MiB of request bodies under way is reached.');
      this.inFlight += total - reserved;
      charge(total - reserved);
      reserved = total;
      return undefined;
    };
    const early = reserve(Number(request.headers['content-length'] ?? 0));
    if (early) throw early;

    return new Promise((resolve, reject) => {
      let chunks: Buffer[] = [];
      let size = 0;
      const onData = (chunk: Buffer): void => {
        chunks.push(chunk);
        const refusal = reserve((size += chunk.length));
        if (!refusal) return;
        // The rest is thrown away as it comes, so that the caller can still read the answer.
        stream.off('data', onData).resume();
        chunks = [];
        reject(refusal);
      };
      const cutOff = (): void => {
        reject(new Refusal('INVALID_REQUEST', 'The connection closed before the body was complete.'));
      };
      if (stream.destroyed) cutOff();
      stream
        .on('data', onData)
        .on('error', cutOff)
        .on('end', () => {
          resolve(chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks));
          chunks = [];
        });
    });
  }

  release(bytes: number): void {
    this.inFlight -= bytes;
  }
}
