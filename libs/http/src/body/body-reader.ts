import { Transform } from 'node:stream';
import { Injectable } from '@nestjs/common';
import getRawBody from 'raw-body';
import { LIMITS, Refusal } from '@metaledger/catalog';
import { Overloaded } from '@metaledger/common';
import { headerOf, type HttpRequest, rawRequest } from '../platform';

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
@Injectable()
export class BodyReader {
  private inFlight = 0;

  /** The body stays in the budget until it is given to `release`. */
  async read(request: HttpRequest, limit: BodyLimit): Promise<Buffer> {
    if ((headerOf(request, 'content-encoding') ?? 'identity') !== 'identity')
      throw new Refusal('INVALID_REQUEST', 'A compressed body is not accepted. Send plain JSON.');
    if (!rawRequest(request).readableEnded) return this.receive(request, limit);
    // A host's catch-all parser got there first.
    const { body = {} } = request;
    const bytes = Buffer.isBuffer(body) ? body : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
    this.inFlight += bytes.length;
    return bytes;
  }

  release(body: Buffer): void {
    this.inFlight -= body.length;
  }

  private async receive(request: HttpRequest, limit: BodyLimit): Promise<Buffer> {
    const source = rawRequest(request);
    let size = 0;
    const meter = new Transform({
      transform: (chunk: Buffer, _encoding, done) => {
        idle.refresh();
        size += chunk.length;
        this.inFlight += chunk.length;
        const fits = this.inFlight <= IN_FLIGHT_BYTES + (size <= SMALL.bytes ? SMALL.room : 0);
        done(fits ? null : new Overloaded('The limit of 96 MiB of request bodies under way is reached.'), chunk);
      },
    });
    const cutOff = (): unknown =>
      meter.destroy(new Refusal('INVALID_REQUEST', 'The body stopped coming before it was complete.'));
    const idle = setTimeout(cutOff, IDLE_MS).unref();
    const body = getRawBody(meter, { limit: limit.bytes, length: request.headers['content-length'] });
    if (source.destroyed) cutOff();
    else source.on('error', cutOff).pipe(meter);
    try {
      return await body;
    } catch (error) {
      // The rest is thrown away as it comes, so that the caller can still read the answer.
      source.unpipe(meter).resume();
      meter.destroy();
      this.inFlight -= size;
      if ((error as getRawBody.RawBodyError).type !== 'entity.too.large') throw error;
      throw new Refusal('PAYLOAD_TOO_LARGE', `The body is larger than the limit of ${limit.described}.`);
    } finally {
      clearTimeout(idle);
    }
  }
}
