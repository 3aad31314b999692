import { createReadStream, statSync } from 'node:fs';
import { type EventLog, linesOf, openLog } from '@metaledger/event-log';
import { DataFolder } from '@metaledger/service/data-folder';
import { wrongCall } from './failure';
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
    return await work(log);
  } finally {
    await log.close();
  }
}

export function assertFile(file: string): void {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false) throw wrongCall(`There is no file ${file}.`);
}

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
