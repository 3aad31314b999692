import { isObject } from '@metaledger/json';
import { LIMITS, Refusal } from '@metaledger/model';
import { heap, inSlices } from '@metaledger/platform';
import { ownJson, parseJson, textOf } from '@metaledger/requests';

const SLICED_FROM_BYTES = 256 * 1024;
const SCAN_BYTES = 256 * 1024;
/** The exact limits are applied later. These stop what is far past them before it takes memory. */
const ROUGHLY = { items: LIMITS.bundleItems + 10_000, itemBytes: 8 * LIMITS.itemBytes, otherBytes: 1024 * 1024 };
// Written out, since the scan compares every byte with them.
const [SPACE, QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [
  0x20, 0x22, 0x5c, 0x7b, 0x7d, 0x5b, 0x5d,
];

type Span = [start: number, end: number];

/** A bundle as a value that nobody else holds. A large one is parsed an item at a time: one `JSON.parse` would stall every reader. */
export async function ownBundle(input: unknown): Promise<unknown> {
  if (!Buffer.isBuffer(input) || input.length < SLICED_FROM_BYTES) return ownJson(input);
  const bytes = asUtf8(input);
  const spans = await itemSpans(bytes);
  const items: unknown[] = [];
  await inSlices(spans, ([start, end]) => {
    heap.forWork.assertRoom();
    items.push(parseJson(bytes.subarray(start, end), start));
  });

  const between = [0, ...spans.map(([, end]) => end)].map((from, at) => bytes.subarray(from, spans[at]?.[0]));
  const skeleton = parseJson(
    Buffer.concat(between.flatMap((part, at) => (at < spans.length ? [part, Buffer.from(`{"at":${at}}`)] : [part]))),
  );
  for (const holder of isObject(skeleton) ? Object.values(skeleton) : []) {
    if (typeof holder !== 'object' || holder === null) continue;
    for (const [key, standIn] of Object.entries(holder)) {
      if (isObject(standIn)) Object.defineProperty(holder, key, { value: items[Number(standIn.at)] });
    }
  }
  return skeleton;
}

/** Where each object at the third level starts and ends: those are the items. */
async function itemSpans(bytes: Buffer): Promise<Span[]> {
  const spans: Span[] = [];
  const state = { at: 0, depth: 0, start: -1, inString: false, otherBytes: 0 };
  const scanTo = (end: number): void => {
    let { at, depth, start, inString, otherBytes } = state;
    for (; at < end; at++) {
      const byte = bytes[at] ?? 0;
      if (start < 0 && byte > SPACE) otherBytes++;
      if (inString) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (depth++ === 2 && byte === OPEN_BRACE) start = at;
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth === 2 && start >= 0) {
        spans.push([start, at + 1]);
        start = -1;
      }
    }
    Object.assign(state, { at, depth, start, inString, otherBytes });
    if (spans.length > ROUGHLY.items) throw tooLarge('The bundle has more items than the limit of 50,000.');
    if (start >= 0 && at - start > ROUGHLY.itemBytes)
      throw tooLarge(`The item at position ${start} is larger than the limit of 512 KiB for one item.`);
    if (otherBytes > ROUGHLY.otherBytes)
      throw tooLarge('The bundle holds more than the limit of 1 MiB that is not an item.');
  };
  await inSlices(
    Array.from({ length: Math.ceil(bytes.length / SCAN_BYTES) }, (_, slice) =>
      Math.min(bytes.length, (slice + 1) * SCAN_BYTES),
    ),
    scanTo,
  );
  return spans;
}

const tooLarge = (message: string): Refusal => new Refusal('PAYLOAD_TOO_LARGE', message);

/** UTF-16 has a zero or a byte-order mark in its first two bytes. */
const asUtf8 = (bytes: Buffer): Buffer =>
  bytes.subarray(0, 2).some((byte) => byte === 0 || byte >= 0xfe) ? Buffer.from(textOf(bytes)) : bytes;
