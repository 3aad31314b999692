import { Store } from './store';

const CALM_MS = 500;

/** The newest commit that the console knows of. Reads of the present follow it. */
export const head = new Store(0);

/** The head as of the user's own last write. */
export const lastWrite = new Store(0);

/** The seq of the newest erasure. It changes the past too, so every read follows it. */
export const lastErasure = new Store(0);

export const noteErasure = (seq: number): void => lastErasure.set(Math.max(seq, lastErasure.value));

let newest = 0;
let timer: number | undefined;

/** Others' commits are announced in batches, so that a busy log does not cause a read for each. */
export function noteCommit(seq: number, { isOwn = false } = {}): void {
  newest = Math.max(newest, seq);
  if (isOwn) lastWrite.set(seq);
  if (isOwn || head.value === 0) head.set(newest);
  else if (newest > head.value) {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      head.set(newest);
    }, CALM_MS);
  }
}
