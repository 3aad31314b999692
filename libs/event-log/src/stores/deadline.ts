export const TIMEOUT_MS = 2000;

/** A call gets two seconds, and one more for each two megabytes that it carries. */
export const timeoutFor = (bytes: number): number => TIMEOUT_MS + bytes / 2000;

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
        if (!isProgressing()) reject(new Error(`no answer within ${Math.round(ms)} ms`));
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
