import { OutOfTime } from '@metaledger/databases';

/** Stops waiting for work after a time, and tells the work through its signal. */
export async function withinTime<Result>(
  limitMs: number,
  database: string,
  work: (late: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new OutOfTime('DATASOURCE_UNAVAILABLE', `${database} gave no answer within ${limitMs} ms.`);
      reject(error);
      late.abort(error);
    }, limitMs);
  });
  try {
    return await Promise.race([work(late.signal), expired]);
  } finally {
    clearTimeout(timer);
  }
}
