import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sqlitePathOf } from '@metaledger/databases';
import { openLog, recordsOf, STREAMS } from '@metaledger/event-log';

/** Every record of a store as it is kept, with no erasure applied. */
export async function storedRecords(store: string, streams: readonly (typeof STREAMS)[number][] = STREAMS) {
  const [log, records] = [await openLog(store), []];
  for (const stream of streams) for await (const record of recordsOf(log, stream)) records.push(record);
  await log.close();
  return records;
}

/** Whether a store still has a text: in any of its files if it is SQLite, and else in its records. */
export async function storeHolds(store: string, text: string) {
  const file = sqlitePathOf(store);
  if (file === undefined)
    return (await storedRecords(store)).some(({ header, payload }) => header.includes(text) || payload.includes(text));
  const files = readdirSync(dirname(file)).filter((name) => name.startsWith('log.db'));
  // Closing the lock file would drop the locks that this process holds on it.
  return files.some((name) => !name.endsWith('-shm') && readFileSync(join(dirname(file), name)).includes(text));
}
