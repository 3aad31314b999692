import { Refusal } from '@metaledger/model';
import { heap, HEAP_BYTES } from './heap';

/** Parsed, JSON may take twenty times its size. These keep a body that is within its limit from ending the process. */

/** An empty object takes a quarter of this, and a request makes a copy or two of it. */
const BYTES_FOR_A_CONTAINER = 256;
/** These let a diff take about a quarter of the heap. */
const BYTES_FOR_A_KEY = 1024;
const BYTES_FOR_A_CHARACTER = 16;
/** This lets a list take about a tenth. */
const BYTES_FOR_AN_ENTRY = 4096;
/** Smaller bodies cannot fill the heap, even if the writer's whole queue holds them. */
const SMALL_BYTES = 4096;
const HEAP = "this node's heap";
const MOST_CONTAINERS = Math.floor(HEAP_BYTES / BYTES_FOR_A_CONTAINER);

/** For a text that is parsed in one step. Brackets in strings count too, which errs only near the limit. */
export function assertParsingFits(json: Buffer): void {
  if (json.length > SMALL_BYTES) heap.forWork.assertRoom();
  if (json.length <= MOST_CONTAINERS) return;
  let containers = 0;
  for (const opening of Buffer.from('{['))
    for (let at = json.indexOf(opening); at >= 0 && containers <= MOST_CONTAINERS; at = json.indexOf(opening, at + 1))
      containers++;
  if (containers > MOST_CONTAINERS)
    throw new Refusal(
      'PAYLOAD_TOO_LARGE',
      `The body has more objects and lists than the limit of ${MOST_CONTAINERS} for ${HEAP}.`,
    );
}

/** A diff spells out the whole path of each key, so it can be far larger than the bodies. It is held, and then printed. */
export function assertDiffFits(keys: number, pathCharacters: number): void {
  if (keys * BYTES_FOR_A_KEY + pathCharacters * BYTES_FOR_A_CHARACTER < Math.min(HEAP_BYTES, 2 ** 32)) return;
  throw new Refusal('PAYLOAD_TOO_LARGE', `More keys differ than ${HEAP} can list. Compare fewer items at a time.`);
}

export function assertListFits(entries: number): void {
  heap.forWork.assertRoom();
  if (entries * BYTES_FOR_AN_ENTRY < HEAP_BYTES) return;
  throw new Refusal('PAYLOAD_TOO_LARGE', `The reply has more entries than ${HEAP} can list. Ask with a lower "limit".`);
}
