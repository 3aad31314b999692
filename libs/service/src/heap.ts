import { constants, type NodeGCPerformanceDetail, PerformanceObserver } from 'node:perf_hooks';
import { getHeapStatistics } from 'node:v8';
import { Refusal } from '@metaledger/catalog';
import { Overloaded } from '@metaledger/ledger';

/** Parsed, JSON may take twenty times its size. These keep a body that is within its limit from ending the process. */

/** The rest is for judging and committing. V8 collects again halfway to its limit, so this is seen in time. */
const USABLE_SHARE = 0.7;
/** An empty object takes a quarter of this, and a request makes a copy or two of it. */
const BYTES_FOR_A_CONTAINER = 256;
/** These let a diff take about a quarter of the heap. */
const BYTES_FOR_A_KEY = 1024;
const BYTES_FOR_A_CHARACTER = 16;
const HEAP_BYTES = getHeapStatistics().heap_size_limit;
const HEAP = "this node's heap";
const MOST_CONTAINERS = Math.floor(HEAP_BYTES / BYTES_FOR_A_CONTAINER);

/** For a text that is parsed in one step. Brackets in strings count too, which errs only near the limit. */
export function assertParsingFits(json: Buffer): void {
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

/**
 * For work in many steps. It calls `assertRoom` between them, which fails once a full collection has left the heap
 * nearly full. What is in use at any other moment is partly garbage, and proves nothing.
 */
export async function watchingHeap<Result>(work: (assertRoom: () => void) => Promise<Result>): Promise<Result> {
  let shortage: Overloaded | undefined;
  const observer = new PerformanceObserver((list) => {
    const details = list.getEntries().map((entry) => (entry as { detail?: NodeGCPerformanceDetail }).detail);
    if (!details.some((detail) => detail?.kind === constants.NODE_PERFORMANCE_GC_MAJOR)) return;
    if (getHeapStatistics().used_heap_size > HEAP_BYTES * USABLE_SHARE)
      shortage = new Overloaded(`The request does not fit in what is left of ${HEAP}. Nothing was written.`);
  });
  observer.observe({ type: 'gc' });
  try {
    return await work(() => {
      if (shortage) throw shortage;
    });
  } finally {
    observer.disconnect();
  }
}
