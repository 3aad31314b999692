import { unavailable } from '@metaledger/common';

/** Stops waiting for work after a time. The work cannot be cut off, so it calls `assertInTime` before each step. */
export async function withinTime<Result>(
  limitMs: number,
  database: string,
  work: (assertInTime: () => void) => Promise<Result>,
): Promise<Result> {
  let late: Error | undefined;
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject((late = unavailable(`${database} gave no answer within ${limitMs} ms.`))), limitMs);
  });
  const assertInTime = (): void => {
    if (late) throw late;
  };
  try {
    return await Promise.race([work(assertInTime), expired]);
  } finally {
    clearTimeout(timer);
  }
}
