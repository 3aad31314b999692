import { LIMITS, Refusal } from '@metaledger/catalog';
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
  bundle: { bytes: LIMITS.bundleBytes, described: '64 MiB for one bundle' },
  records: { bytes: 16 * MIB, described: '16 MiB for records' },
  command: { bytes: MIB, described: '1 MiB for this request' },
} satisfies Record<string, BodyLimit>;

/** Parsed and judged, a body takes several times its size, so only this much is worked on at once. */
const IN_FLIGHT_BYTES = 96 * MIB;
/** Small bodies have room of their own, so that a few bundles cannot keep every save out. */
const SMALL = { bytes: MIB, room: 32 * MIB };
/** A sender that goes silent gives its share back. */
const IDLE_MS = 30_000;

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

    const tooLarge = (): Refusal =>
      new Refusal('PAYLOAD_TOO_LARGE', `The body is larger than the limit of ${limit.described}.`);
    const declared = Number(request.headers['content-length'] ?? 0);
    if (declared > limit.bytes) throw tooLarge();

    return new Promise((resolve, reject) => {
      let chunks: Buffer[] = [];
      let size = 0;
      let idle: NodeJS.Timeout | undefined;
      const giveUp = (reason: Error): void => {
        clearTimeout(idle);
        // The rest is thrown away as it comes, so that the caller can still read the answer.
        stream.off('data', onData).resume();
        chunks = [];
        reject(reason);
      };
      const cutOff = (): void =>
        giveUp(new Refusal('INVALID_REQUEST', 'The body stopped coming before it was complete.'));
      const onData = (chunk: Buffer): void => {
        chunks.push(chunk);
        size += chunk.length;
        this.inFlight += chunk.length;
        charge(chunk.length);
        if (size !== declared) idle = idle?.refresh() ?? setTimeout(cutOff, IDLE_MS).unref();
        if (size > limit.bytes) giveUp(tooLarge());
        else if (this.inFlight > IN_FLIGHT_BYTES + (size <= SMALL.bytes ? SMALL.room : 0))
          giveUp(new Overloaded('The limit of 96 MiB of request bodies under way is reached.'));
      };
      stream
        .on('data', onData)
        .on('error', cutOff)
        .on('end', () => {
          clearTimeout(idle);
          resolve(chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks));
          chunks = [];
        });
      if (stream.destroyed) cutOff();
    });
  }

  release(bytes: number): void {
    this.inFlight -= bytes;
  }
}
