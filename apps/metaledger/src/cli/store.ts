import { assertNotHalfRestored, type EventLog, openLog } from '@metaledger/event-log';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import { Failure } from '../terminal/failure';
import { complain } from '../terminal/terminal';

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
  const log = await openLog(store ?? new DataFolder(data).logUrl, {
    mustExist,
    warn: (message) => complain(`Warning: ${message}.`),
  });
  try {
    if (mustExist) await assertNotHalfRestored(log);
    // A wrong URL must not pass an audit, or give an empty backup.
    if (mustExist && (await log.head('catalog')).seq === 0) throw new Failure('That store holds no log.');
    return await work(log);
  } finally {
    await log.close();
  }
}
