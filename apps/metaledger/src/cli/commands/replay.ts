import { exportCatalog } from '@metaledger/catalog';
import { type LogRecord, recordsLessErased } from '@metaledger/event-log';
import { parseMoment } from '@metaledger/ledger/history/moment';
import { replayOffline } from '@metaledger/ledger/history/offline-replay';
import { TypeRegistry } from '@metaledger/model';
import { counting, printJson } from '../../terminal/terminal';
import { recordsOfFile } from '../log-files';
import { type StoreOptions, withStore } from '../store';

export async function replay(options: StoreOptions & { file?: string; at?: string }): Promise<void> {
  const until = options.at === undefined ? undefined : parseMoment(options.at);
  const fold = async (records: AsyncIterable<LogRecord>): Promise<string> =>
    [
      ...exportCatalog(await replayOffline(counting(records, 'Replayed'), new TypeRegistry(), until), {
        includeCode: true,
      }),
    ].join('');
  const bundle = await (options.file === undefined
    ? withStore(options, true, (log) => fold(recordsLessErased(log, 'catalog')))
    : fold(recordsOfFile(options.file)));
  printJson(JSON.parse(bundle));
}
