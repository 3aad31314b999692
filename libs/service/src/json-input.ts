import { isObject, Refusal } from '@metaledger/catalog';
import { asJson, decodeText, Unreadable } from '@metaledger/definitions';
import { inSlices } from '@metaledger/ledger';

const SLICED_FROM_BYTES = 1024 * 1024;
const SCAN_BYTES = 256 * 1024;
const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('"\\{}[]');

function readable<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof Unreadable
      ? new Refusal('INVALID_REQUEST', `The body cannot be read. ${error.message}`)
      : error;
  }
}

export function parseJson(bytes: Buffer, offset = 0): unknown {
  const text = readable(() => decodeText(bytes));
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a credential.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    const where =
      text.trim() === ''
        ? ': it is empty'
        : position === undefined
          ? ''
          : ` near position ${Number(position) + offset}`;
    throw new Refusal('INVALID_REQUEST', `The body is not valid JSON${where}.`);
  }
}

/** A body as a value that nobody else holds: parsed from bytes, or copied from a host's object. */
export const ownJson = (input: unknown): unknown =>
  Buffer.isBuffer(input) ? parseJson(input) : readable(() => asJson(input));

/** The same for a bundle. A large one is parsed an item at a time, since one `JSON.parse` would stall every reader. */
export async function ownBundle(input: unknown): Promise<unknown> {
  if (!Buffer.isBuffer(input) || input.length < SLICED_FROM_BYTES || input[0] !== OPEN_BRACE || input[1] === 0)
    return ownJson(input);
  const spans = await itemSpans(input);
  const items: unknown[] = [];
  await inSlices(spans, ([start, end]) => items.push(parseJson(input.subarray(start, end), start)));
  const between = [0, ...spans.map(([, end]) => end)].map((from, at) => input.subarray(from, spans[at]?.[0]));
  const skeleton = parseJson(
    Buffer.concat(between.flatMap((part, at) => (at < spans.length ? [part, Buffer.from(`{"at":${at}}`)] : [part]))),
  );
  for (const holder of Object.values(skeleton as object) as unknown[]) {
    if (typeof holder !== 'object' || holder === null) continue;
    for (const [key, stand] of Object.entries(holder))
      if (isObject(stand)) Object.defineProperty(holder, key, { value: items[Number(stand.at)] });
  }
  return skeleton;
}

/** Where each object at the third level starts and ends: those are the items. */
async function itemSpans(bytes: Buffer): Promise<[start: number, end: number][]> {
  const spans: [number, number][] = [];
  const state = { at: 0, depth: 0, start: -1, inString: false };
  const scanTo = (end: number): void => {
    let { at, depth, start, inString } = state;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (inString) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (depth++ === 2) start = byte === OPEN_BRACE ? at : -1;
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth === 2 && start >= 0)
        spans.push([start, at + 1]);
    }
    Object.assign(state, { at, depth, start, inString });
  };
  await inSlices(
    Array.from({ length: Math.ceil(bytes.length / SCAN_BYTES) }, (_, slice) =>
      Math.min(bytes.length, (slice + 1) * SCAN_BYTES),
    ),
    scanTo,
  );
  return spans;
}
