import getRawBody from 'raw-body';
import { LIMITS, Refusal } from '@metaledger/model';
import { Overloaded } from '@metaledger/platform';
import { headerOf, type HttpRequest } from '../exchange/messages';
import { RequestContext } from '../exchange/request-context';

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

/** The bytes of the bodies whose requests have not been answered yet. They share the heap, so it is one count for the process. */
let inFlight = 0;

/** Reads a request's body, within its route's limit and a budget for all bodies under way. */
export async function readBody(request: HttpRequest, limit: BodyLimit): Promise<Buffer> {
  if ((headerOf(request, 'content-encoding') ?? 'identity') !== 'identity')
    throw new Refusal('INVALID_REQUEST', 'A compressed body is not accepted. Send plain JSON.');
  const source = request.raw;
  const context = RequestContext.of(request);
  // A host's catch-all parser got there first.
  if (source.readableEnded) return asBytes(context.hostRequest?.body);
  let size = 0;
  // raw-body gives up on an error event.
  const stop = (reason: Error): unknown => source.emit('error', reason);
  const idle = setTimeout(() => stop(cutOff()), IDLE_MS).unref();
  const count = (chunk: Buffer): void => {
    idle.refresh();
    size += chunk.length;
    if ((inFlight += chunk.length) > IN_FLIGHT_BYTES + (size <= SMALL.bytes ? SMALL.room : 0))
      stop(new Overloaded('The limit of 96 MiB of request bodies under way is reached.'));
  };
  source.on('error', () => undefined).on('data', count);
  try {
    return await getRawBody(source, { limit: limit.bytes, length: request.headers['content-length'] });
  } catch (error) {
    // The rest is thrown away as it comes, so that the caller can still read the answer.
    source.off('data', count).resume();
    if (error instanceof Overloaded) throw error;
    if ((error as getRawBody.RawBodyError).type !== 'entity.too.large') throw cutOff();
    throw new Refusal('PAYLOAD_TOO_LARGE', `The body is larger than the limit of ${limit.described}.`);
  } finally {
    clearTimeout(idle);
    context.whenAnswered(() => (inFlight -= size));
  }
}

const asBytes = (body: unknown = {}): Buffer =>
  Buffer.isBuffer(body) ? body : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));

const cutOff = (): Refusal => new Refusal('INVALID_REQUEST', 'The body stopped coming before it was complete.');
