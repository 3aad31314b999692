/** How long a store may be silent, unless its URL says otherwise. */
export const TIMEOUT_MS = 2000;

/** A call gets a second more for each two megabytes that it carries. */
export const timeoutFor = (bytes: number, usualMs: number): number => usualMs + bytes / 2000;

export class NoAnswer extends Error {}

/**
 * Rejects when `work` takes too long. It lets pending I/O run first, so that a reply which arrived while this
 * process was busy or paused is not taken for a silent store.
 */
export async function withDeadline<Result>(
  work: Promise<Result>,
  ms: number,
  isProgressing: () => boolean = () => false,
): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      setImmediate(() => {
        if (!isProgressing()) reject(new NoAnswer(`no answer within ${Math.round(ms)} ms`));
      });
    }, ms);
  });
  try {
    return await Promise.race([work, expired]);
  } finally {
    clearInterval(timer);
  }
}

/** Tells whether a counter has moved since it was last asked. */
export function progressOf(count: () => number): () => boolean {
  let last = count();
  return () => last !== (last = count());
}
