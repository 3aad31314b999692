import { createReadStream, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { assertNotHalfRestored, type EventLog, linesOf, openLog } from '@metaledger/event-log';
import { DataFolder } from '@metaledger/service/data-folder';
import { Failure, wrongCall } from './failure';
import { clearProgress, progress } from './terminal';

export interface StoreOptions {
  data: string;
  store?: string;
  json?: boolean;
}

export async function withStore<Result>(
  { data, store }: StoreOptions,
  mustExist: boolean,
  work: (log: EventLog) => Promise<Result>,
): Promise<Result> {
  const log = await openLog(store ?? new DataFolder(data).logUrl, { mustExist });
  try {
    if (mustExist) await assertNotHalfRestored(log);
    // A wrong URL must not pass an audit, or give an empty backup.
    if (mustExist && (await log.head('catalog')).seq === 0) throw new Failure('That store holds no log.');
    return await work(log);
  } finally {
    await log.close();
  }
}

export function assertFile(file: string): void {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false) throw wrongCall(`There is no file ${file}.`);
}

/** Enough of a file to tell what it is. A pipe is left unread. */
export const startOf = (file: string): Promise<string> =>
  statSync(file).isFIFO() ? Promise.resolve('') : text(createReadStream(file, { end: 63 }));

export const linesOfFile = (file: string): AsyncIterable<string> =>
  linesOf(createReadStream(file, { encoding: 'utf8', highWaterMark: 1024 * 1024 }));

/** Passes things through, and shows how many so far. */
export async function* counting<Item>(items: AsyncIterable<Item>, verb: string): AsyncGenerator<Item> {
  let count = 0;
  try {
    for await (const item of items) {
      if (++count % 500 === 0) progress(() => `${verb}: ${count.toLocaleString('en')}`);
      yield item;
    }
  } finally {
    clearProgress();
  }
}
