import 'reflect-metadata';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LogService } from '@metaledger/audit';
import { type Caller, CatalogState, Code } from '@metaledger/catalog';
import { bytesOf, type EventLog, type LogRecord, openLog, Verifier } from '@metaledger/event-log';
import {
  CatalogReader,
  CommitReader,
  HistoryIndex,
  LiveCatalog,
  projectionOf,
  RefusalLog,
  SideEffects,
} from '@metaledger/ledger';
import { ItemsService, ServedMetadataProjection } from '@metaledger/metadata';
import { TypeRegistry } from '@metaledger/model';
import { Clock, SILENT } from '@metaledger/platform';
import { EXIT } from '../terminal/failure';
import { counting } from '../terminal/terminal';
import type { HistorySource, SourceOptions } from './history-source';
import { recordsOfFile } from './log-files';
import { withStore } from './store';

const BATCH = { records: 2000, bytes: 4 * 1024 * 1024 };

/** Whoever has the log itself may read all of it. */
const READER: Caller = { name: 'offline', roles: ['admin'] };

/** Answers with the services that a server has, over a log that is only read. */
export function withOfflineHistory(
  options: SourceOptions,
  work: (source: HistorySource) => Promise<void>,
): Promise<void> {
  const read = async (log: EventLog): Promise<void> => work(await sourceOver(log, options.organization));
  return options.file === undefined ? withStore(options, true, read) : withCopyOf(options.file, read);
}

async function sourceOver(log: EventLog, organizationId: string | undefined): Promise<HistorySource> {
  const [state, index, clock] = [new CatalogState(new TypeRegistry(), new Code()), new HistoryIndex(), new Clock()];
  const live = new LiveCatalog(state, index, new CommitReader(log, index), log, clock);
  await live.replay();
  const { history } = live;
  live.replaceCode(await history.codeAt(live.seq));
  for (const { ref } of [...index.trails.values(), ...state.code.items]) state.types.include(ref.type);
  const catalogs = new CatalogReader(live, history, clock);
  const commits = new LogService(
    live,
    history,
    catalogs,
    new SideEffects(index, history, state),
    new RefusalLog(log, clock, SILENT),
  );
  const items = new ItemsService(state, catalogs, history, live.feed(projectionOf(ServedMetadataProjection, state)));
  return {
    newestFirst: (filter) =>
      commits.page(READER, { ...filter, packageId: filter.package, descending: true, organizationId }),
    events: (seq, page) => commits.events(READER, { seq, ...page, organizationId }),
    item: (type, name, at) => items.get(READER, { type, name, at, organizationId }),
    diff: (query) => commits.diff(READER, { ...query, organizationId }),
  };
}

/** History reads commits in any order, which a file in any encoding, or a pipe, does not allow. It is verified on the way. */
async function withCopyOf(file: string, work: (log: EventLog) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'metaledger-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(EXIT.failed));
  const log = await openLog(`sqlite:${join(folder, 'log.db')}`);
  try {
    const [verifier, batch] = [new Verifier(), [] as LogRecord[]];
    let [written, bytes] = [verifier.head, 0];
    const flush = async (): Promise<void> => {
      if (batch.length > 0) await log.append('catalog', written, batch.splice(0));
      [written, bytes] = [verifier.head, 0];
    };
    for await (const record of counting(recordsOfFile(file), 'Read')) {
      verifier.check(record);
      bytes += bytesOf(record);
      if (batch.push(record) >= BATCH.records || bytes >= BATCH.bytes) await flush();
    }
    verifier.finish();
    await flush();
    await work(log);
  } finally {
    await log.close();
  }
}
