import { hash, randomUUID } from 'node:crypto';
import { ChainBroken, NewerFormat } from '../errors';
import { type ErasedBody, type Head, type LogRecord, NO_PAYLOAD } from '../event-log';

export const FORMAT_VERSION = 2;

/** What a writer says. Each event that has a `hash` has its body in the payload, in the same order. */
export interface Content {
  events: readonly { event: string; hash?: string; bodies?: readonly ErasedBody[] }[];
}

export interface Envelope {
  v: number;
  seq: number;
  id: string;
  ts: string;
  prevHash: string;
}

/** A record with its header parsed. */
export interface Entry<Written extends Content = Content> {
  readonly header: Envelope & Written;
  readonly record: LogRecord;
}

export const hashOf = (bytes: string | Uint8Array): string => `sha256:${hash('sha256', bytes)}`;

const NEWLINE = 0x0a;

/** A version 8 UUID that starts with the `seq`, so that finding a commit by its id takes no index. */
function idFor(seq: number): string {
  const digits = seq.toString(16).padStart(12, '0');
  return `${digits.slice(0, 8)}-${digits.slice(8)}-8${randomUUID().slice(15)}`;
}

export const seqOfId = (id: string): number | undefined =>
  /^[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f-]{21}$/.test(id)
    ? Number.parseInt(id.slice(0, 13).replace('-', ''), 16)
    : undefined;

export function chain<Written extends Content>(
  previous: Head,
  ts: string,
  content: Written,
  bodies: readonly string[] = [],
): Entry<Written> {
  const seq = previous.seq + 1;
  const header = Object.assign({ v: FORMAT_VERSION, seq, id: idFor(seq), ts, prevHash: previous.hash }, content);
  const text = JSON.stringify(header);
  return { header, record: { seq, id: header.id, hash: hashOf(text), header: text, payload: payloadOf(bodies) } };
}

/** Compact JSON holds no raw newline, so one can separate bodies. They are written in place: joining them first would copy all of a large commit twice. */
function payloadOf(bodies: readonly string[]): Buffer {
  if (bodies.length === 0) return NO_PAYLOAD;
  const payload = Buffer.allocUnsafe(bodies.reduce((bytes, body) => bytes + Buffer.byteLength(body) + 1, -1));
  let at = 0;
  for (const body of bodies) {
    if (at > 0) payload[at++] = NEWLINE;
    at += payload.write(body, at);
  }
  return payload;
}

/** Parses a header and checks its hash. With `previous`, it also checks that the record continues the chain. */
export function checkedEntry<Written extends Content>(record: LogRecord, previous?: Head): Entry<Written> {
  const seq = previous ? previous.seq + 1 : record.seq;
  const header = parseHeader(record.header, seq);
  // A newer format may hash differently, so this comes first. Format 1 is read as it is.
  if (header.v > FORMAT_VERSION) throw new NewerFormat(`format ${header.v} at seq ${seq}`);
  if (!record.hashChecked && hashOf(record.header) !== record.hash)
    throw new ChainBroken(seq, 'its header does not match its hash');
  if (header.seq !== seq || record.seq !== seq) throw new ChainBroken(seq, 'that commit is missing or out of order');
  if (previous && header.prevHash !== previous.hash)
    throw new ChainBroken(seq, 'it does not continue the commit before it');
  return { header: header as Envelope & Written, record };
}

function parseHeader(text: string, seq: number): Envelope {
  try {
    const header = JSON.parse(text) as Partial<Envelope & Content>;
    if (typeof header.v === 'number' && (header.v > FORMAT_VERSION || Array.isArray(header.events)))
      return header as Envelope;
  } catch {
    // Reported below, without the parser's quotation of the text.
  }
  throw new ChainBroken(seq, 'it is not a Metaledger record: it is damaged, or another program wrote it');
}

export function splitPayload(payload: Buffer): Buffer[] {
  const bodies: Buffer[] = [];
  for (let start = 0; start < payload.length;) {
    const found = payload.indexOf(NEWLINE, start);
    const end = found < 0 ? payload.length : found;
    bodies.push(payload.subarray(start, end));
    start = end + 1;
  }
  return bodies;
}

export const joinBodies = (bodies: readonly Buffer[]): Buffer =>
  Buffer.concat(bodies.flatMap((body, at) => (at === 0 ? [body] : [Buffer.of(NEWLINE), body])));

export const hashesIn = ({ events }: Content): string[] => events.flatMap((event) => event.hash ?? []);
