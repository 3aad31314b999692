import { getHeapStatistics } from 'node:v8';
import { Overloaded } from '../unavailable';

const MIB = 1024 * 1024;

/** V8's own figure includes the young generation, which holds nothing for long and may be a large part of it. */
function heapBytes(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const mib = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ](\d+)/g)].at(-1)?.[1];
  const { heap_size_limit: limit } = getHeapStatistics();
  return Math.min(mib === undefined ? limit * 0.85 : Number(mib) * MIB, limit);
}

/** How much this process can keep. */
export const HEAP_BYTES = heapBytes();

/** After a collection finds room, this much more may be used before the next, so that collections stay rare. */
const MARGIN = 0.07;
/** While the heap stays full, collections take a fifth of the time at most. */
const REST_FACTOR = 4;

const usedShare = (): number => getHeapStatistics().used_heap_size / HEAP_BYTES;

/** A share of the heap that some work may not go past. What is in use is partly garbage, so it collects first, if the process's owner allows that. */
class HeapLimit {
  private isFull = false;
  private restsUntil = 0;

  constructor(
    private readonly share: number,
    private readonly message: string,
  ) {}

  assertRoom(): void {
    const limit = this.isFull ? this.share : this.share + MARGIN;
    if (usedShare() <= limit) this.isFull = false;
    else if (performance.now() >= this.restsUntil) this.measure();
    if (this.isFull) throw new Overloaded(this.message);
  }

  private measure(): void {
    const [wasFull, started] = [this.isFull, performance.now()];
    globalThis.gc?.();
    this.isFull = usedShare() > this.share;
    // The first shortage may be one request's, and gone with it.
    this.restsUntil = wasFull && this.isFull ? performance.now() + (performance.now() - started) * REST_FACTOR : 0;
  }
}

export const heap = {
  /** For what stays in the catalog. The rest of the heap is for reads, deletes and the next boot. */
  forGrowth: new HeapLimit(
    0.68,
    "This node's heap has no room for more definitions. Nothing was written. Delete some, or give the node a larger heap.",
  ),
  /** For what a request holds only while it runs. */
  forWork: new HeapLimit(0.8, "The request does not fit in what is left of this node's heap. Nothing was written."),
};
