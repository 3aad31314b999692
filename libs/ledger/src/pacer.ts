import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 10;

/** Goes between two long steps. In the first turn waiting requests are read, and in the second they are answered. */
export async function breathe(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Runs long work in slices, so that other requests are served between them. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
